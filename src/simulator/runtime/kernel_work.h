// Checks a launch, and makes the work that a stream or a graph holds for it.
#pragma once

#include "runtime/kernel_run.h"

namespace cudalabs::sim {

// Reports a bad launch at `stack`, and throws Refusal.
Work kernel_work(Runtime& runtime, const cudaKernelNodeParams& parameters, bool is_cooperative,
                 const CallStack& stack);

std::size_t max_dynamic_shared_bytes(Runtime& runtime, const Program& program, int device);

// The managed and pinned buffers that a kernel with these arguments might touch. The work must be
// queued next, since their guard may have been lifted.
std::vector<Address> reachable_host_visible_buffers(Runtime& runtime,
                                                    std::span<const std::byte> arguments);

}  // namespace cudalabs::sim
