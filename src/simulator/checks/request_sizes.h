// How many sectors of global memory, or passes through the banks, one warp's access takes.
#pragma once

#include "machine/access.h"

namespace cudalabs::sim {

inline constexpr std::uint64_t kSectorBytes = 32;
inline constexpr std::uint64_t kBankBytes = 4;
inline constexpr std::uint64_t kBanks = 32;

// The different values of address / unit among the lanes, in `units`. Returns how many there are.
std::uint32_t distinct_units(const Access& access, LaneMask lanes, std::uint64_t unit,
                             Row<std::uint64_t>& units);

std::uint32_t count_sectors(const Access& access);

std::uint32_t count_wavefronts(const Access& access);

// What count_wavefronts() would give if there were no bank conflicts.
std::uint32_t count_ideal_wavefronts(const Access& access);

}  // namespace cudalabs::sim
