// Runs a queued launch with every check listening, and records what came of it.
#pragma once

#include <vector>

#include "runtime/runtime.h"

namespace cudalabs::sim {

struct KernelLaunch {
  const Program* program = nullptr;
  LaunchShape shape;
  std::vector<std::byte> arguments;
  bool is_cooperative = false;
};

// The kernels that it launches run too.
void run_kernel(Runtime& runtime, const KernelLaunch& launch, Work& work);

// Zeroed memory that the driver shares with a kernel, and that the checks leave alone.
Buffer& allocate_internal(Runtime& runtime, std::uint64_t bytes, int device);

// Dynamic shared memory follows the static arrays, at a multiple of 16 bytes.
inline std::uint64_t dynamic_shared_start(const Program& program) {
  return round_up(program.static_shared_bytes, 16);
}

// How many of the launch's blocks the whole device can hold at once.
std::size_t max_resident_blocks(const DeviceProfile& device, const KernelLaunch& launch);

// The driver's share of each block's shared memory.
std::size_t reserved_shared_bytes(const DeviceProfile& device);

// How many blocks of this shape one SM can hold at once. Registers are left out: only ptxas knows
// how many a kernel needs.
int blocks_per_sm(const DeviceProfile& device, const Program& program, std::uint64_t threads,
                  std::size_t dynamic_shared_bytes);

}  // namespace cudalabs::sim
