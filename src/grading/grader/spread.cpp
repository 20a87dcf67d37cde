#include "grader/spread.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "grader/check.h"

namespace grading {
namespace {

// Each is far from what a right answer gives: two blocks of one warp pass.
constexpr double kLargestShareOfAThread = 1.0 / 8;
constexpr double kLargestShareOfABlock = 2.0 / 3;
constexpr std::uint64_t kFewestThreads = 64;
constexpr double kFewestLanesInAWarp = 2;

// A smaller result may be no larger than what a kernel writes on the side.
constexpr std::size_t kFewestBytesToRepeat = 4 << 10;
// Two blocks that store each element twice also write a whole result each.
constexpr std::uint64_t kFewestRepeats = 4;

// A thread for each of so many rows or columns makes four of the largest blocks.
constexpr int kLongSide = 4096;

/// One direction of a job's traffic.
struct Traffic {
  const char* verb;
  sim::Spread sim::Launch::*spread;
  std::size_t needed_bytes;
};

/// On a GPU, blocks that take their work from a queue get about equal shares of it.
sim::Spread spread_on_a_gpu(const sim::Launch& launch, const Traffic& traffic) {
  sim::Spread spread = launch.*traffic.spread;
  const std::uint64_t takers = launch.blocks_taking_tickets;
  if (takers <= 1) return spread;
  spread.busiest_thread /= takers;
  spread.busiest_block /= takers;
  spread.threads *= takers;
  spread.warps *= takers;
  return spread;
}

/// Launches run one after another, so their busiest threads add up as if they were one thread.
sim::Spread combine(std::span<const sim::Launch> launches, const Traffic& traffic) {
  sim::Spread all;
  for (const sim::Launch& launch : launches) {
    const sim::Spread one = spread_on_a_gpu(launch, traffic);
    all.bytes += one.bytes;
    all.busiest_thread += one.busiest_thread;
    all.busiest_block += one.busiest_block;
    if (one.threads > all.threads) {
      all.threads = one.threads;
      all.warps = one.warps;
    }
  }
  return all;
}

std::optional<std::string> find_narrow_traffic(std::span<const sim::Launch> launches,
                                               const Traffic& traffic) {
  if (traffic.needed_bytes < kLargeJobBytes) return std::nullopt;
  const sim::Spread all = combine(launches, traffic);
  const auto did = [&](std::uint64_t bytes) {
    return concat(" did ", std::lround(100 * ratio(bytes, all.bytes)), "% of the ", traffic.verb,
                  launches.size() > 1 ? concat(", over ", launches.size(), " launches") : "");
  };

  // Half, because a copy or a memset may rightly do a part.
  if (2 * all.bytes < traffic.needed_bytes) {
    return concat("kernels did only ", all.bytes, " of the ", traffic.needed_bytes, " bytes of ",
                  traffic.verb, ". The GPU must do the work.");
  }
  if (ratio(all.busiest_thread, all.bytes) > kLargestShareOfAThread) {
    return concat("one thread", did(all.busiest_thread),
                  ".\nOne GPU thread is far slower than the CPU. A GPU is fast only when thousands "
                  "of threads share the work.");
  }
  if (ratio(all.busiest_block, all.bytes) > kLargestShareOfABlock) {
    return concat("one block", did(all.busiest_block),
                  ".\nA block runs on one multiprocessor, and a GPU has dozens: many blocks must "
                  "share the work.");
  }
  if (all.threads < kFewestThreads) {
    return concat("only ", all.threads, " threads did all of the ", traffic.verb,
                  ".\nA GPU is fast only when thousands of threads share the work.");
  }
  if (ratio(all.threads, all.warps) < kFewestLanesInAWarp) {
    return concat(
        "only one thread in each warp did any of the ", traffic.verb,
        ".\nA GPU runs a warp's 32 threads together, so the other 31 places were wasted.\n"
        "Give a block many threads, and each of them a share.");
  }
  return std::nullopt;
}

bool has_many_threads(const sim::Launch& launch) {
  return launch.global_reads.threads >= kFewestThreads;
}

}  // namespace

std::optional<std::string> find_narrow_work(std::span<const sim::Launch> launches, const Job& job) {
  if (auto found =
          find_narrow_traffic(launches, {"reading", &sim::Launch::global_reads, job.reads}))
    return found;
  return find_narrow_traffic(launches, {"writing", &sim::Launch::global_writes, job.writes});
}

void expect_work_is_spread(const LaunchLog& log, const Job& job, const std::string& advice) {
  if (simulator() == nullptr || has_failed()) return;
  if (const std::optional<std::string> narrow = find_narrow_work(log.launches(), job)) {
    miss_point("The result is right, but ", *narrow, "\n", advice);
  }
}

std::optional<std::string> find_repeated_work(const sim::Launch& launch, std::size_t result_bytes) {
  if (result_bytes < kFewestBytesToRepeat) return std::nullopt;
  const sim::Spread& writes = launch.global_writes;
  const auto repeats = [&](std::uint64_t busiest) {
    return busiest >= result_bytes && writes.bytes >= kFewestRepeats * busiest;
  };
  const std::string times =
      concat("it was written ", writes.bytes / result_bytes, " times over, and one ");
  if (repeats(writes.busiest_thread)) {
    return times +
           "thread wrote all of it.\nEvery thread runs the whole kernel. The grid replaces the "
           "loop: give each thread its own elements.";
  }
  if (repeats(writes.busiest_block)) {
    return times +
           "block wrote all of it.\nBlocks must share the work. Does a thread's position depend "
           "on blockIdx?";
  }
  return std::nullopt;
}

void expect_no_repeated_work(const LaunchLog& log, std::size_t result_bytes) {
  const std::vector<sim::Launch> launches = log.launches();
  if (has_failed() || launches.empty()) return;
  if (const auto repeated = find_repeated_work(launches.back(), result_bytes)) {
    miss_point("The result is right, but ", *repeated);
  }
}

void expect_matrix_is_spread(int side, const TryShape& try_shape, const Job& job,
                             const std::string& advice) {
  LaunchLog log;
  try_shape(side, side);
  // A few threads are too few for any shape, and slow to simulate.
  if (std::ranges::any_of(log.launches(), has_many_threads)) {
    const int short_side = side * side / kLongSide;
    for (const auto& [rows, columns] :
         {std::pair{kLongSide, short_side}, {short_side, kLongSide}}) {
      if (has_failed() || !find_narrow_work(log.launches(), job)) break;
      log = LaunchLog();
      try_shape(rows, columns);
    }
  }
  expect_work_is_spread(log, job, advice);
}

}  // namespace grading
