// The functions that the driver provides to kernels: printf, assert, malloc, free and CUDA's own.
#pragma once

#include <string>

#include "machine/device_runtime.h"

namespace cudalabs::sim {

// Turns `op`, a call, into the named function. False if there is none that fits `site`.
bool decode_system_call(const std::string& name, const CallSite& site, Op& op);

// The handler of the calls that go to the DeviceRuntime.
void call_device_runtime(const Op& op, Step& step);

// Gives 0 if the heap has no room.
Address allocate_on_heap(const LaneCall& call, std::uint64_t bytes);
// Frees the call's first argument.
void free_on_heap(const LaneCall& call);

}  // namespace cudalabs::sim
