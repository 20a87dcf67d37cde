#include "grader/device_work.h"

#include <vector>

#include "grader/library_kernels.h"

namespace grading {
namespace {

// A few steps of any size are fine, and so are many large chunks.
constexpr std::size_t kMostSmallLaunches = 32;
constexpr std::uint64_t kSmallLaunchBytes = 16 << 10;

}  // namespace

void expect_no_loop_of_launches(const LaunchLog& log) {
  const std::vector<sim::Launch> launches = log.launches();
  if (has_failed() || launches.size() <= kMostSmallLaunches) return;
  std::uint64_t bytes_read = 0;
  for (const sim::Launch& launch : launches) {
    bytes_read += launch.global_reads.bytes;
  }
  if (bytes_read / launches.size() >= kSmallLaunchBytes) return;
  miss_point("The result is right, but it took ", launches.size(),
             " small launches, which run one after another.\nThe grid replaces the host's loop: "
             "launch once, with enough threads to share all the work.");
}

void expect_own_grid_reads(const LaunchLog& log, std::size_t input_bytes) {
  expect_kernels_read(log, input_bytes);
  if (has_failed()) return;

  std::uint64_t read_by_the_learner = 0;
  std::uint64_t read_by_a_library = 0;
  for (const sim::Launch& launch : log.launches()) {
    (launch.is_library_kernel ? read_by_a_library : read_by_the_learner) +=
        launch.global_reads.bytes;
  }
  if (read_by_the_learner < input_bytes / 2 && read_by_a_library > 0) miss_point_for_a_library();
  expect_no_loop_of_launches(log);
}

void expect_parallel_kernels(const LaunchLog& log, const Job& job, const std::string& advice) {
  expect_own_grid_reads(log, job.reads);
  expect_work_is_spread(log, job, advice);
}

}  // namespace grading
