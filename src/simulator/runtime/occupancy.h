// What a kernel takes of an SM, and so how many of its blocks fit. The arithmetic is NVIDIA's own.
#pragma once

#include "runtime/runtime.h"

namespace cudalabs::sim {

// The driver's share of each block's shared memory.
std::size_t reserved_shared_bytes(const DeviceProfile& device);

// As cudaFuncGetAttributes gives them, with what the program has set on that device.
cudaFuncAttributes attributes_of(const Runtime& runtime, const Program& program, int device);

// How many blocks of this shape one SM can hold at once.
int blocks_per_sm(const Runtime& runtime, const Program& program, int device, int threads,
                  std::size_t dynamic_shared_bytes);

// How many would fit if each resource were the only limit.
Occupancy occupancy_in_detail(const Runtime& runtime, const Program& program, int device,
                              const LaunchShape& shape);

// The dynamic shared memory that each of `blocks` on one SM can have. Nothing if they do not fit.
std::optional<std::size_t> available_shared_bytes(const Runtime& runtime, const Program& program,
                                                  int device, int blocks, int threads);

}  // namespace cudalabs::sim
