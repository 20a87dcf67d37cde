/// @file
/// Calls the real linker, with the simulator in the place of NVIDIA's libraries. Every link comes
/// this way, whether nvcc or g++ starts it, and however the libraries are named.
#pragma once

#include "grading/toolchain/toolchain.h"

namespace cudalabs::tool {

/// `linker` is the real one's name, such as "ld". Returns the exit status.
int act_as_linker(const Toolchain& toolchain, const std::string& linker,
                  const Arguments& arguments);

}  // namespace cudalabs::tool
