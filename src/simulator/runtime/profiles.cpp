#include <cuda_runtime_api.h>

#include "cudalabs/profile.h"

namespace cudalabs::sim {
namespace {

constexpr std::size_t kKiB = 1024;
constexpr std::size_t kMiB = kKiB * kKiB;

DeviceProfile h100() {
  return {.name = "NVIDIA H100 80GB HBM3",
          .recorded = true,
          .major = 9,
          .minor = 0,
          .sm_count = 132,
          .clock_khz = 1'980'000,
          .memory_clock_khz = 2'619'000,
          .memory_bus_bits = 5120,
          .global_memory_bytes = 85'017'493'504,
          .l2_cache_bytes = 50 * kMiB,
          .shared_bytes_per_block_opt_in = 227 * kKiB,
          .shared_bytes_per_sm = 228 * kKiB,
          .copy_engines = 3,
          .fp32_to_fp64_ratio = 2,
          .ecc = true};
}

// The rest were not recorded from a card. They follow the data sheets, and may differ in details.

// An H100's processor with larger and faster memory.
DeviceProfile h200() {
  DeviceProfile device = h100();
  device.name = "NVIDIA H200";
  device.recorded = false;
  device.memory_clock_khz = 3'201'000;
  device.memory_bus_bits = 6016;
  device.global_memory_bytes = 143'156 * kMiB;
  device.l2_cache_bytes = 60 * kMiB;
  return device;
}

DeviceProfile a100() {
  return {.name = "NVIDIA A100-SXM4-40GB",
          .major = 8,
          .minor = 0,
          .sm_count = 108,
          .clock_khz = 1'410'000,
          .memory_clock_khz = 1'215'000,
          .memory_bus_bits = 5120,
          .global_memory_bytes = 40'339 * kMiB,
          .l2_cache_bytes = 40 * kMiB,
          .shared_bytes_per_block_opt_in = 163 * kKiB,
          .shared_bytes_per_sm = 164 * kKiB,
          .copy_engines = 3,
          .fp32_to_fp64_ratio = 2,
          .ecc = true};
}

DeviceProfile t4() {
  return {.name = "Tesla T4",
          .major = 7,
          .minor = 5,
          .sm_count = 40,
          .clock_khz = 1'590'000,
          .memory_clock_khz = 5'001'000,
          .memory_bus_bits = 256,
          .global_memory_bytes = 15'102 * kMiB,
          .l2_cache_bytes = 4 * kMiB,
          .shared_bytes_per_block_opt_in = 64 * kKiB,
          .shared_bytes_per_sm = 64 * kKiB,
          .max_threads_per_sm = 1024,
          .max_blocks_per_sm = 16,
          .copy_engines = 3,
          .ecc = true};
}

DeviceProfile rtx3060() {
  return {.name = "NVIDIA GeForce RTX 3060",
          .major = 8,
          .minor = 6,
          .sm_count = 28,
          .clock_khz = 1'777'000,
          .memory_clock_khz = 7'501'000,
          .memory_bus_bits = 192,
          .global_memory_bytes = 12'037 * kMiB,
          .l2_cache_bytes = 2304 * kKiB,
          .shared_bytes_per_block_opt_in = 99 * kKiB,
          .shared_bytes_per_sm = 100 * kKiB,
          .max_threads_per_sm = 1536,
          .max_blocks_per_sm = 16,
          .copy_engines = 2,
          .fp32_to_fp64_ratio = 64,
          .kernel_timeout = true};
}

DeviceProfile l4() {
  return {.name = "NVIDIA L4",
          .major = 8,
          .minor = 9,
          .sm_count = 58,
          .clock_khz = 2'040'000,
          .memory_clock_khz = 6'251'000,
          .memory_bus_bits = 192,
          .global_memory_bytes = 22'518 * kMiB,
          .l2_cache_bytes = 48 * kMiB,
          .shared_bytes_per_block_opt_in = 99 * kKiB,
          .shared_bytes_per_sm = 100 * kKiB,
          .max_threads_per_sm = 1536,
          .max_blocks_per_sm = 24,
          .copy_engines = 2,
          .fp32_to_fp64_ratio = 64,
          .ecc = true};
}

DeviceProfile rtx4090() {
  return {.name = "NVIDIA GeForce RTX 4090",
          .major = 8,
          .minor = 9,
          .sm_count = 128,
          .clock_khz = 2'520'000,
          .memory_clock_khz = 10'501'000,
          .memory_bus_bits = 384,
          .global_memory_bytes = 24'563 * kMiB,
          .l2_cache_bytes = 72 * kMiB,
          .shared_bytes_per_block_opt_in = 99 * kKiB,
          .shared_bytes_per_sm = 100 * kKiB,
          .max_threads_per_sm = 1536,
          .max_blocks_per_sm = 24,
          .copy_engines = 2,
          .fp32_to_fp64_ratio = 64,
          .kernel_timeout = true};
}

DeviceProfile orin() {
  return {.name = "Orin",
          .major = 8,
          .minor = 7,
          .sm_count = 16,
          .clock_khz = 1'300'000,
          .memory_clock_khz = 3'200'000,
          .memory_bus_bits = 256,
          .global_memory_bytes = 30'696 * kMiB,
          .l2_cache_bytes = 4 * kMiB,
          .shared_bytes_per_block_opt_in = 163 * kKiB,
          .shared_bytes_per_sm = 164 * kKiB,
          .max_threads_per_sm = 1536,
          .max_blocks_per_sm = 16,
          .copy_engines = 2,
          .fp32_to_fp64_ratio = 64,
          .integrated = true};
}

std::vector<std::pair<std::string, MachineProfile>> all_machines() {
  constexpr int kRuntime = CUDART_VERSION;
  constexpr int kPreviousMajor = kRuntime / 1000 * 1000 - 1000 + 40;
  return {{"h100", {kRuntime, kRuntime, {h100()}}},
          {"h200", {kRuntime, kRuntime, {h200()}}},
          {"a100", {kRuntime, kRuntime, {a100()}}},
          {"t4", {kRuntime, kRuntime, {t4()}}},
          {"l4", {kRuntime, kRuntime, {l4()}}},
          {"rtx3060", {kRuntime, kRuntime, {rtx3060()}}},
          {"rtx4090", {kRuntime, kRuntime, {rtx4090()}}},
          {"orin", {kRuntime, kRuntime, {orin()}}},
          {"two-gpus", {kRuntime, kRuntime, {h100(), t4()}}},
          {"no-driver", {0, kRuntime, {}}},
          {"old-driver", {kPreviousMajor, kRuntime, {t4()}}},
          {"no-device", {kRuntime, kRuntime, {}}}};
}

}  // namespace

std::optional<MachineProfile> find_machine(std::string_view name) {
  for (const auto& [known, machine] : all_machines()) {
    if (known == name) return machine;
  }
  return std::nullopt;
}

std::vector<std::string> machine_names() {
  std::vector<std::string> names;
  for (const auto& [name, machine] : all_machines()) {
    names.push_back(name);
  }
  return names;
}

}  // namespace cudalabs::sim
