/// @file
/// What the user asks `debug` to record, and the plan for the simulator that says so.
#pragma once

#include <string>
#include <vector>

#include "system/json.h"

namespace cudalabs::tool {

/// The options as they were typed.
struct DebugWishes {
  [[nodiscard]] bool prints() const { return !at.empty(); }

  /// As src/simulator/debugger/plan.cpp reads it. @throws Error if an option is malformed.
  [[nodiscard]] Json plan() const;

  std::string at;
  std::vector<std::string> print;
  std::vector<std::string> blocks;
  std::string warp;
  std::string launch;
  std::string skip;
  bool json = false;
};

inline constexpr std::size_t kMostStopsInTables = 32;
inline constexpr std::size_t kMostStopsInJson = 8192;

}  // namespace cudalabs::tool
