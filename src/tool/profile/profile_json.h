/// @file
/// A profile as `lab profile --json` prints it. docs/profiler.md lists the fields.
#pragma once

#include "profile/profile.h"

namespace cudalabs::tool::profiling {

Json json_of(const Profile& profile);

}  // namespace cudalabs::tool::profiling
