/// @file
/// Lab 02: ask each GPU what it is made of, and work out how fast it could be.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

/// What a GPU is and what it allows. Mind the units.
struct DeviceReport {
  // Part 1: from the device's properties.
  std::string name;
  int compute_major = 0;  ///< Compute capability 8.6 is major 8 and minor 6.
  int compute_minor = 0;
  int sm_count = 0;  ///< Streaming multiprocessors.
  int memory_bus_bits = 0;
  std::size_t global_memory_bytes = 0;
  std::size_t shared_bytes_per_block = 0;
  std::size_t constant_memory_bytes = 0;
  int registers_per_block = 0;
  int warp_size = 0;
  std::size_t max_pitch_bytes = 0;  ///< The longest row of a 2D allocation that can be copied.
  std::size_t texture_alignment_bytes = 0;
  int max_threads_per_block = 0;
  std::array<int, 3> max_block_size{};  ///< In threads: x, y, z.
  std::array<int, 3> max_grid_size{};   ///< In blocks: x, y, z.
  bool overlaps_copies = false;         ///< It can copy while a kernel runs.
  bool integrated = false;              ///< It shares the CPU's memory.

  // Part 2: from the device's attributes.
  int clock_khz = 0;
  int memory_clock_khz = 0;
  bool kernel_timeout = false;  ///< Long kernels are stopped, to keep a display alive.

  // Part 3: worked out from the rest.
  int cuda_cores = 0;             ///< On the whole GPU.
  double peak_gb_per_second = 0;  ///< Memory bandwidth. A GB is 10^9 bytes.
  double peak_fp32_gflops = 0;    ///< In 10^9 operations on `float` a second.
};

/// Given. The CUDA cores in one SM, which CUDA itself does not report.
int cores_per_sm(int compute_major, int compute_minor);

/// Describes the GPU numbered `device`, which exists. GPUs are numbered from 0.
DeviceReport describe_device(int device);

/// Describes every GPU, in order. Empty on a computer that has none.
std::vector<DeviceReport> describe_all_devices();
