/// @file
/// What one source line cost in a launch. The simulator writes these, and `lab profile` reads them.
#pragma once

#include <array>
#include <string_view>

namespace cudalabs {

/// Instructions and requests count once a warp. The names are Nsight Compute's where it has one.
struct LineCosts {
  double instructions = 0;  ///< Without the moves and parameter loads that ptxas folds away.
  double active_lanes = 0;  ///< Summed over those instructions.
  double integer_instructions = 0;  ///< With comparisons and branches, many of which ptxas merges.
  double fp16_instructions = 0;
  double fp32_instructions = 0;
  double fp64_instructions = 0;
  double special_instructions = 0;  ///< Divisions, roots, sines and the like, of floats.
  double tensor_instructions = 0;
  double widenings = 0;   ///< Conversions from float to double.
  double narrowings = 0;  ///< And back.

  double fp16_flops = 0;  ///< A multiply-add is two.
  double fp32_flops = 0;
  double fp64_flops = 0;
  double tensor_flops = 0;
  double tensor_flops_as_fp16 = 0;  ///< Weighted by the width of the factors.

  double load_requests = 0;  ///< Of global memory, like those down to `global_wavefronts`.
  double load_sectors = 0;
  double load_ideal_sectors = 0;  ///< If the same bytes lay side by side.
  double load_bytes = 0;
  double store_requests = 0;
  double store_sectors = 0;
  double store_ideal_sectors = 0;
  double store_bytes = 0;
  double excessive_sectors = 0;  ///< Those beyond the ideal, of requests that are scattered.
  double irregular_sectors = 0;  ///< The part of those whose addresses have no stride.
  double fp64_requests = 0;      ///< Loads, stores and atomics of 8-byte values.
  double global_wavefronts = 0;

  double shared_requests = 0;  ///< Loads and stores, after ptxas has merged neighbours.
  double shared_wavefronts = 0;
  double shared_ideal_wavefronts = 0;
  double shared_chance_wavefronts = 0;  ///< Beyond the ideal, yet usual for random addresses.
  double shared_words = 0;              ///< Different words, summed over requests.
  double shared_colliding_words = 0;    ///< Those whose bank another word has already taken.

  double shared_atomic_requests = 0;
  double shared_atomic_wavefronts = 0;
  double shared_atomic_turns = 0;  ///< The most lanes at one address, summed over requests.
  double shared_atomic_loops = 0;  ///< Requests that ptxas makes into loops of compare-and-swap.
  double atomic_requests = 0;      ///< Of global memory, like the next five.
  double atomic_sectors = 0;
  double atomic_ideal_sectors = 0;
  double atomic_updates = 0;  ///< Once a thread.
  double atomic_addresses = 0;
  double atomic_repeats = 0;  ///< Updates of an address that the same block has updated before.

  double local_requests = 0;
  double local_indexed_requests = 0;  ///< Those whose index is not a constant.
  double local_indexed_loads = 0;

  double divergent_branches = 0;
  double diverged_instructions = 0;  ///< From this line's branches to where the lanes meet again.
  double diverged_active_lanes = 0;
  double diverged_idle_lanes = 0;
};

struct CostField {
  std::string_view name;
  double LineCosts::*member;
};

inline constexpr auto kCostFields = std::to_array<CostField>({
    {"instructions", &LineCosts::instructions},
    {"active_lanes", &LineCosts::active_lanes},
    {"integer_instructions", &LineCosts::integer_instructions},
    {"fp16_instructions", &LineCosts::fp16_instructions},
    {"fp32_instructions", &LineCosts::fp32_instructions},
    {"fp64_instructions", &LineCosts::fp64_instructions},
    {"special_instructions", &LineCosts::special_instructions},
    {"tensor_instructions", &LineCosts::tensor_instructions},
    {"widenings", &LineCosts::widenings},
    {"narrowings", &LineCosts::narrowings},
    {"fp16_flops", &LineCosts::fp16_flops},
    {"fp32_flops", &LineCosts::fp32_flops},
    {"fp64_flops", &LineCosts::fp64_flops},
    {"tensor_flops", &LineCosts::tensor_flops},
    {"tensor_flops_as_fp16", &LineCosts::tensor_flops_as_fp16},
    {"load_requests", &LineCosts::load_requests},
    {"load_sectors", &LineCosts::load_sectors},
    {"load_ideal_sectors", &LineCosts::load_ideal_sectors},
    {"load_bytes", &LineCosts::load_bytes},
    {"store_requests", &LineCosts::store_requests},
    {"store_sectors", &LineCosts::store_sectors},
    {"store_ideal_sectors", &LineCosts::store_ideal_sectors},
    {"store_bytes", &LineCosts::store_bytes},
    {"excessive_sectors", &LineCosts::excessive_sectors},
    {"irregular_sectors", &LineCosts::irregular_sectors},
    {"fp64_requests", &LineCosts::fp64_requests},
    {"global_wavefronts", &LineCosts::global_wavefronts},
    {"shared_requests", &LineCosts::shared_requests},
    {"shared_wavefronts", &LineCosts::shared_wavefronts},
    {"shared_ideal_wavefronts", &LineCosts::shared_ideal_wavefronts},
    {"shared_chance_wavefronts", &LineCosts::shared_chance_wavefronts},
    {"shared_words", &LineCosts::shared_words},
    {"shared_colliding_words", &LineCosts::shared_colliding_words},
    {"shared_atomic_requests", &LineCosts::shared_atomic_requests},
    {"shared_atomic_wavefronts", &LineCosts::shared_atomic_wavefronts},
    {"shared_atomic_turns", &LineCosts::shared_atomic_turns},
    {"shared_atomic_loops", &LineCosts::shared_atomic_loops},
    {"atomic_requests", &LineCosts::atomic_requests},
    {"atomic_sectors", &LineCosts::atomic_sectors},
    {"atomic_ideal_sectors", &LineCosts::atomic_ideal_sectors},
    {"atomic_updates", &LineCosts::atomic_updates},
    {"atomic_addresses", &LineCosts::atomic_addresses},
    {"atomic_repeats", &LineCosts::atomic_repeats},
    {"local_requests", &LineCosts::local_requests},
    {"local_indexed_requests", &LineCosts::local_indexed_requests},
    {"local_indexed_loads", &LineCosts::local_indexed_loads},
    {"divergent_branches", &LineCosts::divergent_branches},
    {"diverged_instructions", &LineCosts::diverged_instructions},
    {"diverged_active_lanes", &LineCosts::diverged_active_lanes},
    {"diverged_idle_lanes", &LineCosts::diverged_idle_lanes},
});
static_assert(sizeof(LineCosts) == kCostFields.size() * sizeof(double));

inline LineCosts& operator+=(LineCosts& total, const LineCosts& part) {
  for (const CostField& field : kCostFields) {
    total.*field.member += part.*field.member;
  }
  return total;
}

}  // namespace cudalabs
