/// @file
/// Builds a program while the user waits.
#pragma once

#include "program/program_choice.h"
#include "setup/build_tree.h"

namespace cudalabs::tool {

/// Returns those of the compiler's messages that the user is to see.
using MessageFilter = std::function<std::string(std::string_view messages)>;

/// Builds whatever has changed, the simulator included, and returns the executable. The compiler's
/// messages go to standard error. @throws Error as cudalabs::build_program() does.
fs::path build_program(const BuildTree& build, const Program& program, const Target& target,
                       std::vector<Diagnostic>* diagnostics = nullptr,
                       const MessageFilter& filter = {});

}  // namespace cudalabs::tool
