/// @file
/// The commands of `scripts/lab`. Each is defined in the file of its name.
#pragma once

#include <vector>

#include "cli/command.h"

namespace cudalabs::tool {

/// `scripts/lab` with no command.
int continue_course();

Command check_command();
Command run_command();
Command list_command();
Command doctor_command();
Command setup_command();
Command test_command();

/// In the order of `--help`.
inline std::vector<Command> all_commands() {
  return {check_command(),  run_command(),   list_command(),
          doctor_command(), setup_command(), test_command()};
}

}  // namespace cudalabs::tool
