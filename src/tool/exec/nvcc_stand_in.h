/// @file
/// Calls the real nvcc as it was called itself, but for device code that the simulator can run.
#pragma once

#include "grading/toolchain/toolchain.h"

namespace cudalabs::tool {

/// `home` is the stand-ins' folder. Returns the exit status.
int act_as_nvcc(const Toolchain& toolchain, const fs::path& home, const Arguments& arguments);

}  // namespace cudalabs::tool
