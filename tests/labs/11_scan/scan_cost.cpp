#include "scan_cost.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "grader/check.h"
#include "grader/counters.h"
#include "scan.h"

namespace grading {
namespace {

constexpr int kLanes = 32;

// The three steps make 4 accesses for each element, and doubling over the whole array 40 or more.
constexpr double kMostAccessesPerElement = 12;
// On a short array, the totals of a large fixed grid may cost far more than the elements.
constexpr double kBearableAccessesPerElement = 100;

// Doubling makes 0.25 requests for each element, and a tree up to 0.6. A lone thread makes 1.
constexpr double kMostSharedStoresPerElement = 0.85;
// Doubling makes up to 30, and threads that each add up 32 warps' totals up to 45. Threads that
// each add up the earlier elements of a tile of 128 make 65.
constexpr double kMostSharedAccessesPerElement = 56;

// From the medium length to the large, blocks that each add up all the earlier totals read 7 more
// floats for each element if their tiles are of 256, and 0.5 more if of 1024.
constexpr double kMostGrowthInReadsPerElement = 0.25;
// With fewer blocks, the first tile's saving or another method for short arrays would show too.
constexpr std::uint64_t kFewestBlocksToCompare = 16;
// The large array is 15 times the medium one, but each grid is rounded up.
constexpr std::uint64_t kLeastGrowthInBlocks = 8;
constexpr int kLongestLength = 1 << 30;

// One thread may scan a fixed number of totals, but not a number that grows with the array.
constexpr std::uint64_t kMostStepsOfOneBlock = 800;
constexpr std::uint64_t kMostGrowthInSteps = 8;

bool can_judge() { return simulator() != nullptr && !has_failed(); }

double floats_per_element(const ScanCost& cost, sim::Spread sim::Launch::*traffic) {
  std::uint64_t bytes = 0;
  for (const sim::Launch& launch : cost.launches) {
    bytes += (launch.*traffic).bytes;
  }
  return ratio(bytes / sizeof(float), cost.n);
}

/// A request takes a whole warp's turn, so it counts in full however few lanes take part.
void expect_accesses_within(const ScanCost& cost, double limit) {
  const sim::Counters counters = sum_counters(cost.launches);
  const std::uint64_t requests = counters.global_load_requests + counters.global_store_requests;
  const double accesses = ratio(kLanes * requests + counters.global_atomics, cost.n);
  if (!can_judge() || accesses <= limit) return;

  const std::size_t launches = cost.launches.size();
  const char* advice =
      "Does each thread or block add up all that comes before it? Let tiles share their sums.";
  if (ratio(counters.fp32_instructions, cost.n) < 2) {
    advice =
        "Does one thread loop over the elements? Its warp's other 31 lanes then count as wasted.";
  } else if (launches >= 10) {
    advice =
        "Does each launch pass over the whole array? Do those rounds in shared memory, by tiles.";
  }
  miss_point("The sums are right, but cost ", std::lround(accesses),
             " accesses to global memory for each element, in ", launches,
             launches == 1 ? " launch" : " launches", ".\nThe limit is ", kMostAccessesPerElement,
             ", and the three steps need about 4.\n", advice);
}

/// Whether a longer array always gets more tiles. A grid with a limit has room for only so many
/// totals, and then its work is linear however they are added.
bool has_ever_more_tiles(const ScanCost& large) {
  return scan_scratch_floats(kLongestLength) > 100 * scan_scratch_floats(large.n);
}

bool has_blocks_to_compare(const ScanCost& medium) {
  const auto has_many_blocks = [](const sim::Launch& launch) {
    return launch.grid.volume() >= kFewestBlocksToCompare;
  };
  return std::ranges::any_of(medium.launches, has_many_blocks);
}

/// Whether the busiest block of `large` read the same few floats more for each block that the grid
/// has gained over `medium`. With very large tiles, that is too little to show in the total.
bool reads_from_every_block(const sim::Launch& medium, const sim::Launch& large) {
  const std::uint64_t before = medium.global_reads.busiest_block;
  const std::uint64_t after = large.global_reads.busiest_block;
  if (medium.kernel != large.kernel || after <= before) return false;
  if (large.grid.volume() < kLeastGrowthInBlocks * medium.grid.volume()) return false;
  const std::uint64_t more_blocks = large.grid.volume() - medium.grid.volume();
  return (after - before) % (more_blocks * sizeof(float)) == 0;
}

bool blocks_read_every_total(const ScanCost& medium, const ScanCost& large) {
  return std::ranges::any_of(medium.launches, [&](const sim::Launch& smaller) {
    return smaller.grid.volume() > 1 &&
           std::ranges::any_of(large.launches, [&](const sim::Launch& larger) {
             return reads_from_every_block(smaller, larger);
           });
  });
}

/// How many floats the busiest thread read and wrote, if one block had the launch to itself.
std::uint64_t steps_of_a_lone_block(const sim::Launch& launch) {
  const bool is_alone = launch.global_reads.busiest_block == launch.global_reads.bytes &&
                        launch.blocks_taking_tickets <= 1;
  if (!is_alone) return 0;
  return (launch.global_reads.busiest_thread + launch.global_writes.busiest_thread) / sizeof(float);
}

const sim::Launch& most_serial_launch(const ScanCost& cost) {
  return *std::ranges::max_element(cost.launches, {}, steps_of_a_lone_block);
}

}  // namespace

void expect_bearable_work(const ScanCost& cost) {
  expect_accesses_within(cost, kBearableAccessesPerElement);
}

void expect_linear_work(const ScanCost& cost) {
  expect_accesses_within(cost, kMostAccessesPerElement);
}

void expect_tiles_shared_out(const ScanCost& cost) {
  if (!can_judge()) return;
  const std::uint64_t stores = sum_counters(cost.launches).shared_store_requests;
  const double accesses = floats_per_element(cost, &sim::Launch::shared_accesses);
  if (ratio(stores, cost.n) > kMostSharedStoresPerElement) {
    miss_point("The sums are right, but took ", stores,
               " stores to shared memory, each a turn of a whole warp.\n"
               "Does one thread loop over the tile while the others wait? Give them all a part.");
  } else if (accesses > kMostSharedAccessesPerElement) {
    miss_point("The sums are right, but cost ", std::lround(accesses),
               " accesses to shared memory for each element. Doubling needs about 16.\n"
               "Does each thread add up all of the tile before it? Let threads use each other's "
               "sums.");
  }
}

void expect_cost_to_scale(const ScanCost& medium, const ScanCost& large) {
  if (!can_judge()) return;
  const double reads_before = floats_per_element(medium, &sim::Launch::global_reads);
  const double reads = floats_per_element(large, &sim::Launch::global_reads);
  const bool reads_have_grown =
      has_blocks_to_compare(medium) && reads - reads_before > kMostGrowthInReadsPerElement;
  if ((reads_have_grown || blocks_read_every_total(medium, large)) && has_ever_more_tiles(large)) {
    return miss_point(
        "The sums are right, but the work is not linear: the more tiles there are, the more\n"
        "a block loads. Does each block add up all the totals before it? Scan the totals once.");
  }

  const sim::Launch& longest = most_serial_launch(large);
  const std::uint64_t steps = steps_of_a_lone_block(longest);
  const std::uint64_t steps_before = steps_of_a_lone_block(most_serial_launch(medium));
  if (steps <= kMostStepsOfOneBlock || steps <= kMostGrowthInSteps * steps_before) return;
  fail("The sums are right, but one thread made ", steps,
       " accesses to global memory in a row, and a longer array\nwould need more. Of ",
       large.launches.size(), " launched, the longest was ", longest.kernel, ", with ",
       count_of(longest.grid.volume(), "block"), " of ", count_of(longest.block.volume(), "thread"),
       ".\nScan the totals in the same way as the elements.");
}

}  // namespace grading
