/// @file
/// Records a lab's answer on the input that it first fails on.
#pragma once

#include "course/lab_choice.h"
#include "debugger/recording.h"

namespace cudalabs::tool {

/// Grades the answer, and records the first failing check in which a kernel runs. The outcome's
/// output is why that check failed. Nothing, if there is no such check.
/// @throws Error, with the verdict, if the answer cannot be graded.
std::optional<Recording> record_failing_check(const BuildTree& build, const Lab& lab,
                                              const fs::path& answer, Json plan);

}  // namespace cudalabs::tool
