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

// How many of the launch's blocks the whole device can hold at once.
std::size_t max_resident_blocks(const Runtime& runtime, const KernelLaunch& launch, int device);

}  // namespace cudalabs::sim
