/// @file
/// The machines that the simulator can pretend to be.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudalabs::sim {

/// What a GPU says about itself. The defaults are limits that all current GPUs share.
struct DeviceProfile {
  std::string name;
  bool recorded = false;  ///< Read from a real card, as opposed to put together from data sheets.
  int major = 0;
  int minor = 0;
  int sm_count = 0;
  int clock_khz = 0;
  int memory_clock_khz = 0;
  int memory_bus_bits = 0;
  std::size_t global_memory_bytes = 0;
  int l2_cache_bytes = 0;
  std::size_t shared_bytes_per_block = 49152;
  std::size_t shared_bytes_per_block_opt_in = 49152;
  std::size_t shared_bytes_per_sm = 65536;
  std::size_t constant_memory_bytes = 65536;
  int registers_per_block = 65536;
  int registers_per_sm = 65536;
  int warp_size = 32;  ///< Only reported: kernels always run in warps of 32.
  std::size_t max_pitch_bytes = 2147483647;
  std::size_t texture_alignment = 512;
  int max_threads_per_block = 1024;
  int max_threads_per_sm = 2048;
  int max_blocks_per_sm = 32;
  int max_block_x = 1024;
  int max_block_y = 1024;
  int max_block_z = 64;
  int max_grid_x = 2147483647;
  int max_grid_y = 65535;
  int max_grid_z = 65535;
  int copy_engines = 1;  ///< 0 means that copies cannot overlap kernels.
  int fp32_to_fp64_ratio = 32;
  bool kernel_timeout = false;
  bool integrated = false;
  bool ecc = false;
};

/// A computer: its driver, the runtime that the program seems to be built with, and its GPUs.
///
/// With no driver, or one of an older major version than the runtime, calls fail with
/// `cudaErrorInsufficientDriver`; with no devices, with `cudaErrorNoDevice`.
struct MachineProfile {
  int driver_version = 0;   ///< As `cudaDriverGetVersion` gives it: 12040 is 12.4, 0 is no driver.
  int runtime_version = 0;  ///< As `cudaRuntimeGetVersion` gives it.
  std::vector<DeviceProfile> devices;
};

/// A built-in machine, or nothing if `name` is not one of machine_names().
///
/// "h100" (the default), "h200", "a100", "t4", "l4", "rtx3060", "rtx4090" and "orin" have one GPU
/// each and "two-gpus" has two; "no-driver", "old-driver" and "no-device" are broken installations.
std::optional<MachineProfile> find_machine(std::string_view name);

/// The names that find_machine() knows.
std::vector<std::string> machine_names();

}  // namespace cudalabs::sim
