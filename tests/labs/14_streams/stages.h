/// @file
/// The uploads, kernels and downloads that the simulator has run, and the order between them.
#pragma once

#include <cstddef>
#include <vector>

#include "cudalabs/ordering.h"

namespace grading {

/// One place for each chunk, in the order queued.
struct Stages {
  std::vector<cudalabs::sim::QueuePlace> uploads;
  std::vector<cudalabs::sim::QueuePlace> kernels;
  std::vector<cudalabs::sim::QueuePlace> downloads;
};

/// All that has run in this check. Needs the simulator.
Stages stages_so_far();

/// Fails the check, and returns false, unless each of the chunks had each stage once. Call it
/// once the output is known to be right: too few stages then miss the point.
bool expect_every_stage(const Stages& stages, std::size_t chunks);

/// Misses the point, naming the obstacle, unless a GPU may run each chunk's copies beside its
/// neighbours' kernels.
void expect_overlap(const Stages& stages);

}  // namespace grading
