/// @file
/// Shows a verdict at the terminal.
#pragma once

#include <string>

#include "grading/verdict.h"

namespace cudalabs::tool {

/// Prints the explanation, in colour on a terminal.
void print_verdict(const Verdict& verdict);

/// The same for `text`, which is all or part of the explanation of `verdict`.
void print_verdict_text(const Verdict& verdict, const std::string& text);

}  // namespace cudalabs::tool
