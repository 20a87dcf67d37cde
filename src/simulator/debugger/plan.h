// What the tool asks the debugger to record. It writes this as plan.json, in the folder that
// CUDALABS_DEBUG_FOLDER names, and finds the results there.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "checks/launch_findings.h"

namespace cudalabs::sim {

// A thread of a launch. Launches are numbered from 1.
struct LaunchThread {
  std::uint64_t launch = 0;
  LaunchFindings::Witness thread;
};

struct Plan {
  // A missing or damaged plan ends the program with a message and exit status 2.
  static Plan from_environment();

  // Which blocks of a launch to follow.
  struct Blocks {
    std::vector<std::uint64_t> chosen;
    bool are_focus = false;   // the launch holds a focus
    bool takes_rest = false;  // the launch is small, so the others follow while there is room
  };
  [[nodiscard]] Blocks blocks_of(std::uint64_t launch_number, Dim3 grid) const;
  [[nodiscard]] std::set<std::uint32_t> warps_of_interest(std::uint64_t launch_number,
                                                          std::uint64_t block) const;

  std::string folder;
  std::optional<std::string> input;  // of a grader's check

  std::uint64_t launch = 0;                        // 0 leaves it open
  std::vector<std::vector<std::uint64_t>> blocks;  // each a number, or coordinates
  std::optional<std::uint32_t> warp;
  std::uint64_t skipped_steps = 0;  // of each warp
  std::vector<LaunchThread> focus;  // what an earlier run found

  // For --at and --print.
  int line = 0;
  std::string file;
  std::vector<std::string> sources;  // where the line is looked for first, if there is no file
  std::vector<std::string> expressions;
  std::size_t most_stops = 0;
};

}  // namespace cudalabs::sim
