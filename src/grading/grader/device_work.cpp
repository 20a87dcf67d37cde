#include "grader/device_work.h"

#include <vector>

#include "grader/library_kernels.h"

namespace grading {
namespace {

// A few steps of any size are fine, and so are many large chunks.
constexpr std::size_t kMostSmallLaunches = 32;
constexpr std::uint64_t kSmallLaunchBytes = 16 << 10;

}  // namespace

void expect_parallel_kernels(const LaunchLog& log, const Job& job, const std::string& advice) {
  expect_kernels_read(log, job.reads);
  if (has_failed()) return;

  const std::vector<sim::Launch> launches = log.launches();
  std::uint64_t bytes_read = 0;
  std::uint64_t read_by_a_library = 0;
  for (const sim::Launch& launch : launches) {
    bytes_read += launch.global_reads.bytes;
    if (launch.is_library_kernel) read_by_a_library += launch.global_reads.bytes;
  }

  if (bytes_read - read_by_a_library < job.reads / 2 && read_by_a_library > 0) {
    miss_point_for_a_library();
  } else if (launches.size() > kMostSmallLaunches &&
             bytes_read / launches.size() < kSmallLaunchBytes) {
    miss_point("The result is right, but it took ", launches.size(),
               " small launches, which run one after another.\nThe grid replaces the host's loop: "
               "launch once, with enough threads to share all the work.");
  } else {
    expect_work_is_spread(log, job, advice);
  }
}

}  // namespace grading
