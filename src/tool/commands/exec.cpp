#include <memory>

#include "commands/commands.h"
#include "exec/stand_ins.h"
#include "setup/build_tree.h"
#include "system/error.h"

namespace cudalabs::tool {
namespace {

struct ExecOptions {
  std::vector<std::string> command;
  std::string machine;
};

int execute_for_simulator(const ExecOptions& options) {
  if (options.command.empty()) {
    throw Error("name a command after `--`, as in `scripts/lab exec -- make`.");
  }
  const BuildTree build = BuildTree::prepare(current_checkout());
  build.build_simulator();
  build.build("cudalabs_simulator_libraries");  // Any link of the command's may ask for them.
  Environment settings = provide_stand_ins(build.checkout(), build.toolchain());
  if (!options.machine.empty()) settings["CUDALABS_MACHINE"] = options.machine;

  // env looks for the command in the new PATH, which matters if the command is nvcc.
  Arguments command = {"env", "--"};
  append(command, options.command);
  return run_attached({command, settings}).status;
}

}  // namespace

Command exec_command() {
  const auto options = std::make_shared<ExecOptions>();
  return {
      .name = "exec",
      .summary = "Run make, cmake or any command, with an nvcc that builds for the simulator",
      .examples = {"scripts/lab exec -- make", "scripts/lab exec -- cmake -B out",
                   "scripts/lab exec -- cmake --build out"},
      .options = {{"--machine", &options->machine, "Build for this machine, and pretend to be it",
                   "NAME"}},
      .run = [options] { return execute_for_simulator(*options); },
      .after_dashes = &options->command,
  };
}

}  // namespace cudalabs::tool
