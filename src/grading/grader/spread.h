/// @file
/// Asks that an answer divides its work among the GPU's threads and blocks.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "grader/counters.h"

namespace grading {

/// Below this many bytes, one block is a fair way to do a job, and nothing is asked.
constexpr std::size_t kLargeJobBytes = 256 << 10;

/// The global memory that any right answer must read and write, in bytes.
struct Job {
  std::size_t reads = 0;
  std::size_t writes = 0;
};

/// How `launches` leave most of a GPU idle while they do `job`, or nothing if they do not. A small
/// grid with a loop is fine, and so is a short last step by one thread or one block.
std::optional<std::string> find_narrow_work(std::span<const sim::Launch> launches, const Job& job);

/// Misses the point if the result is right, but the kernels in `log` left `job` to the CPU, to a
/// few threads or to one block. `advice` follows the explanation.
void expect_work_is_spread(const LaunchLog& log, const Job& job, const std::string& advice = {});

}  // namespace grading
