/// @file
/// Runs a program under the simulator's debugger. The block that matters is known only afterwards,
/// so a run that missed it is followed by a second. The simulator does the same each time.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "setup/build_tree.h"
#include "system/json.h"

namespace cudalabs::tool {

/// Runs the program once, with these variables added to its environment.
using Runner = std::function<Outcome(const Environment& settings)>;

struct Recording {
  /// The finding or the wrong element to open at. Null if there is none that a thread made.
  [[nodiscard]] const Json& first_mark() const;

  Json plan;
  Json outline;         ///< As src/simulator/debugger/session.cpp writes it.
  std::string content;  ///< The trace, or else the stops, as JSON.
  Outcome outcome;
  std::string check = {};    ///< The lab's check that was run, with its input.
  bool is_narrowed = false;  ///< The stops are only those of the first mark's warp.
};

/// Builds the debugger's library if need be, and returns its file.
fs::path provide_debugger(const BuildTree& build);

Recording record(const fs::path& debugger, const Json& plan, const Runner& run);

}  // namespace cudalabs::tool
