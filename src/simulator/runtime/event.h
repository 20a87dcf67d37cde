// An event. The time between two of them is the simulator's own, and says nothing about a GPU's.
#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "runtime/work.h"

namespace cudalabs::sim {

struct Event {
  using Clock = std::chrono::steady_clock;

  // Gives the event a new time, and returns the `run` of a marker that sets it again.
  std::function<void(Work&)> restart_clock() {
    capture = 0;
    time = std::make_shared<Clock::time_point>(Clock::now());
    return [stamp = time](Work& /*marker*/) { *stamp = Clock::now(); };
  }

  bool keeps_time = true;
  Frontier frontier;
  std::shared_ptr<Clock::time_point> time;  // null until it is recorded

  // If it was last recorded in a capture, it stands for some of that graph's nodes instead.
  std::uint64_t capture = 0;
  std::vector<Address> nodes;
};

}  // namespace cudalabs::sim
