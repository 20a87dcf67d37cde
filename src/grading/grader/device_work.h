/// @file
/// Tells a result that the learner's kernels worked out from one that the CPU or a library did.
#pragma once

#include <cstddef>
#include <string>

#include "grader/check.h"
#include "grader/counters.h"
#include "grader/spread.h"

namespace grading {

/// The unit in which global memory is read and written.
constexpr std::size_t kSectorBytes = 32;

/// Fails a right result that the CPU worked out: the kernels in `log` must have read the input.
inline void expect_kernels_read(const LaunchLog& log, std::size_t input_bytes) {
  if (simulator() == nullptr || has_failed()) return;
  if (log.counters().global_load_sectors * kSectorBytes < input_bytes) {
    miss_point(
        "The result is right, but no kernel read all of the input. The GPU must do the work.");
  }
}

/// Misses the point if the result is right, but came from a host loop of tiny launches.
void expect_no_loop_of_launches(const LaunchLog& log);

/// Misses the point if the result is right, but the input was read by the CPU, by Thrust or CUB, or
/// by a host loop of tiny launches.
void expect_own_grid_reads(const LaunchLog& log, std::size_t input_bytes);

/// expect_own_grid_reads(), and then expect_work_is_spread().
void expect_parallel_kernels(const LaunchLog& log, const Job& job, const std::string& advice = {});

}  // namespace grading
