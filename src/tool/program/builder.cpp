#include "program/builder.h"

#include "course/encoding_name.h"
#include "terminal/terminal.h"

namespace cudalabs::tool {

fs::path build_program(const BuildTree& build, const Program& program, const Target& target,
                       std::vector<Diagnostic>* diagnostics, const MessageFilter& filter) {
  if (target.simulator && !program.needs_gpu) build.build_simulator();

  StatusLine status;
  status.show("Compiling " + program.name + "...");
  const auto pass_on = [&](std::string_view message) {
    const std::string shown = filter ? filter(message) : std::string(message);
    if (shown.empty()) return;
    status.show("");
    tell(valid_utf8(shown));
  };
  const Workbench bench = {build.checkout(), build.toolchain(), detect_encoding};
  return cudalabs::build_program(bench, program, target, pass_on, diagnostics);
}

}  // namespace cudalabs::tool
