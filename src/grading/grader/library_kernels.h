/// @file
/// Tells the work of the learner's own kernels from that of Thrust's and CUB's.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "grader/check.h"
#include "grader/counters.h"

namespace grading {

/// Misses the point of a lab whose kernel a library has replaced.
inline void miss_point_for_a_library(const std::string& advice = {}) {
  miss_point(
      "The result is right, but a kernel of Thrust's or CUB's worked it out.\n"
      "That is a good choice in a real program. Here you learn how such a kernel works, so write "
      "your own.\n",
      advice);
}

/// Misses the point if the result is right, but came from a library's reduction, scan, histogram or
/// the like. Those combine elements in shared memory, which a mere fill or copy does not. CUB's
/// block and warp functions are fine, since they run inside a kernel of the learner's.
inline void expect_own_kernels(const LaunchLog& log, const std::string& advice = {}) {
  const auto combines_for_the_learner = [](const sim::Launch& launch) {
    return launch.is_library_kernel && launch.shared_accesses.bytes > 0;
  };
  if (has_failed() || std::ranges::none_of(log.launches(), combines_for_the_learner)) return;
  miss_point_for_a_library(advice);
}

}  // namespace grading
