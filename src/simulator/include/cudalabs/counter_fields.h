/// @file
/// The fields of Counters by name, for code that treats them all alike.
#pragma once

#include <array>
#include <string_view>

#include "cudalabs/activity.h"

namespace cudalabs::sim {

struct CounterField {
  std::string_view name;
  std::uint64_t Counters::*member;
};

inline constexpr std::array<CounterField, 15> kCounterFields = {{
    {"global_load_requests", &Counters::global_load_requests},
    {"global_load_sectors", &Counters::global_load_sectors},
    {"global_store_requests", &Counters::global_store_requests},
    {"global_store_sectors", &Counters::global_store_sectors},
    {"shared_load_requests", &Counters::shared_load_requests},
    {"shared_load_wavefronts", &Counters::shared_load_wavefronts},
    {"shared_store_requests", &Counters::shared_store_requests},
    {"shared_store_wavefronts", &Counters::shared_store_wavefronts},
    {"global_atomics", &Counters::global_atomics},
    {"shared_atomics", &Counters::shared_atomics},
    {"divergent_branches", &Counters::divergent_branches},
    {"fp32_instructions", &Counters::fp32_instructions},
    {"fp64_instructions", &Counters::fp64_instructions},
    {"other_instructions", &Counters::other_instructions},
    {"tensor_multiply_adds", &Counters::tensor_multiply_adds},
}};
static_assert(sizeof(Counters) == kCounterFields.size() * sizeof(std::uint64_t));

}  // namespace cudalabs::sim
