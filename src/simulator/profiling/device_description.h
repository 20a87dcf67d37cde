// A GPU's figures as JSON: into a profile, and from the tool when the GPU is a real one.
#pragma once

#include <optional>
#include <string_view>

#include "cudalabs/profile.h"
#include "system/json.h"

namespace cudalabs::sim {

Json describe_device(const DeviceProfile& device);

// The machine with that one GPU. Nothing, unless `text` has all that describe_device() writes.
std::optional<MachineProfile> described_machine(std::string_view text);

}  // namespace cudalabs::sim
