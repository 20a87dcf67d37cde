/// @file
/// Compiles and links a program under build/run/.
#pragma once

#include "program/program.h"
#include "program/target.h"

namespace cudalabs::tool {

/// Builds whatever has changed and returns the executable. The compiler's messages go to standard
/// error. @throws Error with kExitFailed if the program does not compile or link.
fs::path build_program(const BuildTree& build, const Program& program, const Target& target);

}  // namespace cudalabs::tool
