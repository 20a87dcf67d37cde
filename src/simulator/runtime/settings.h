// The environment variables that steer the simulator. docs/simulator.md lists them.
#pragma once

#include <cstdint>
#include <string>

#include "cudalabs/profile.h"

namespace cudalabs::sim {

struct Settings {
  // A bad value ends the program with a message and exit status 2.
  static Settings from_environment();

  MachineProfile machine;
  std::string report_path;
  std::string trace_path;
  std::string profile_path;
  double loop_budget = 1;
  std::uint64_t memory_limit = 0;
  bool is_quiet = false;
};

}  // namespace cudalabs::sim
