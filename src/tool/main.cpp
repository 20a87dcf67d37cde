#include "cli/command_line.h"
#include "commands/commands.h"
#include "exec/stand_ins.h"

int main(int argc, char** argv) {
  using namespace cudalabs::tool;
  if (const std::optional<int> status = act_as_stand_in({argv, argv + argc})) return *status;
  return run_command_line(all_commands(), {argv + 1, argv + argc});
}
