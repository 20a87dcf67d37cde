// A kernel's name, as the debugger shows it.
#pragma once

#include <string>

#include "machine/program.h"

namespace cudalabs::sim {

// That of a library's kernel can fill a screen, so it loses its namespaces and template arguments.
inline std::string shown_name(const Program& program) {
  if (!program.is_library_kernel) return program.name;
  const std::string qualified = program.name.substr(0, program.name.find('<'));
  const std::string own = qualified.substr(qualified.rfind(':') + 1);
  return qualified == program.name ? own : own + "<...>";
}

}  // namespace cudalabs::sim
