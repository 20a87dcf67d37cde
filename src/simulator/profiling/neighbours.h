// Finds the accesses that ptxas may merge into one wide access, such as the loads of tile[i] to
// tile[i + 3] in an unrolled loop. Counting them one by one would make a lower bound too high.
#pragma once

#include <cstdint>
#include <vector>

#include "machine/program.h"

namespace cudalabs::sim {

inline constexpr std::int64_t kWidestAccess = 16;

// By Op::index: how many bytes from an op are its like, that use the same address register.
std::vector<std::vector<std::int64_t>> find_neighbours(const Program& program);

}  // namespace cudalabs::sim
