/// @file
/// Takes one answer through the compiler, the linker and the judge.
#pragma once

#include "grading/grade.h"
#include "grading/toolchain/toolchain.h"

namespace cudalabs {

/// The parts that all labs share must have been built. @throws Error if the set-up is at fault.
Verdict judge_attempt(const Request& request, const Toolchain& toolchain);

/// Builds the answer for the debugger, links it with the lab's checks and the simulator, and gives
/// `use` that grader. @throws Error if the answer does not compile or link.
void with_grader_for_debugging(const Request& request, const Toolchain& toolchain,
                               const std::function<void(const Grader&)>& use);

}  // namespace cudalabs
