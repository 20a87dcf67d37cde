/// @file
/// Puts what the compiler has found into the file of `run --report`.
#pragma once

#include <string>
#include <vector>

#include "grading/compile/diagnostics.h"

namespace cudalabs::tool {

/// The report on a program that was never run. `failure` stands in if no diagnostic is an error.
void report_failed_build(const fs::path& report, std::vector<Diagnostic> diagnostics,
                         const std::string& failure);

/// Adds the warnings that have a cure to the report that the simulator has written.
void add_warnings_to_report(const fs::path& report, const std::vector<Diagnostic>& diagnostics);

/// Prints the warnings that are findings, as the simulator would. Returns whether there were any.
bool print_compilers_findings(const std::vector<Diagnostic>& diagnostics);

}  // namespace cudalabs::tool
