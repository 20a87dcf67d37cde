/// @file
/// Asks that an answer divides its work among the GPU's threads and blocks.
#pragma once

#include <cstddef>
#include <functional>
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

/// How `launch` writes a result of `result_bytes` many times over, or nothing if it does not.
std::optional<std::string> find_repeated_work(const sim::Launch& launch, std::size_t result_bytes);

/// Misses the point if the result is right, but several threads or blocks of the last launch each
/// wrote all of it. Not for a kernel that may fairly store each element four times or more.
void expect_no_repeated_work(const LaunchLog& log, std::size_t result_bytes);

/// Checks the learner's result for a matrix or an image of the given shape.
using TryShape = std::function<void(int rows, int columns)>;

/// expect_work_is_spread() for `try_shape(side, side)`, where `side` is a multiple of 64. A thread
/// for each row or column of that square may fit in one block. So such an answer is also tried on a
/// tall and a wide shape of the same area, and passes if it spreads either.
void expect_matrix_is_spread(int side, const TryShape& try_shape, const Job& job,
                             const std::string& advice = {});

}  // namespace grading
