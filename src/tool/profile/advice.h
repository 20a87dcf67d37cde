/// @file
/// Finds waste in a kernel, and says what to change. docs/profiler.md has the thresholds.
#pragma once

#include <string>
#include <vector>

#include "profile/bounds.h"

namespace cudalabs::tool::profiling {

struct Advice {
  std::string kind;
  Place place;
  std::string message;
  double weight = 0;  ///< Roughly the time wasted, as a multiple of the bound. It sets the order.
};

/// Waste at single lines: in accesses, atomics, branches and doubles.
std::vector<Advice> advise_on_lines(const Kernel& kernel, const Bounds& bounds);

/// Waste in the launch as a whole. `heaviest_instructions` is the most of any kernel in the
/// program.
std::vector<Advice> advise_on_launch(const Kernel& kernel, const Bounds& bounds,
                                     double heaviest_instructions);

/// For a kernel with no waste: what another design might do about the resource that bounds it.
std::vector<Advice> find_headroom(const Kernel& kernel, const Bounds& bounds);

/// What an SM must have asked for to keep DRAM busy: its share of the bandwidth, times the latency.
double bytes_in_flight_needed(const Device& device);

bool has_nearly_enough_in_flight(const Kernel& kernel);

}  // namespace cudalabs::tool::profiling
