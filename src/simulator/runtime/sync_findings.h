// The findings about work that nothing has waited for.
#pragma once

#include <optional>

#include "runtime/work.h"

namespace cudalabs::sim {

// For two pieces of work that have no order between them.
std::optional<Finding> check_unordered(DeviceMemory& memory, const Work& later,
                                       const Work& earlier);

// `parent` is what a kernel touched after it had queued `child`.
std::optional<Finding> check_parent(DeviceMemory& memory, const Footprint& parent,
                                    const Work& child);

// `function` is the host function that the host code is in, or null.
Finding host_touch_finding(const Buffer& buffer, const CallStack& host, const Work& work,
                           const Footprint::Touch& touch, const Work* function);

Finding lost_output_finding(const Work& work);

}  // namespace cudalabs::sim
