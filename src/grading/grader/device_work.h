/// @file
/// Tells a result that kernels worked out from one that the CPU did.
#pragma once

#include <cstddef>

#include "grader/check.h"
#include "grader/counters.h"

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

}  // namespace grading
