/// @file
/// Runs a grader, as many times as it takes to get a result for each check.
#pragma once

#include <chrono>
#include <string>

#include "judge/backend_run.h"

namespace grading {

/// Runs the checks in the grader `program`, giving each `time_limit`. A check passes only if it
/// reaches its end with no problem. After one that hangs the rest are left, since they would most
/// likely hang too.
BackendRun run_checks(const std::string& program, std::chrono::seconds time_limit);

}  // namespace grading
