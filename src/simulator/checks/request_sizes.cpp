#include "checks/request_sizes.h"

#include <algorithm>

namespace cudalabs::sim {
namespace {

// A bank serves one word in each wavefront, to as many lanes as want that word.
std::uint32_t busiest_bank(const Access& access, LaneMask lanes) {
  const std::uint64_t unit = std::max<std::uint64_t>(access.op.memory.bytes, kBankBytes);
  const std::uint64_t groups = kBanks * kBankBytes / unit;  // a wide element takes several banks
  Row<std::uint64_t> units;
  const std::uint32_t count = distinct_units(access, lanes, unit, units);
  std::array<std::uint32_t, kBanks> load{};
  std::uint32_t most = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    most = std::max(most, ++load[units[i] & (groups - 1)]);
  }
  return most;
}

// Whether the lanes read in pairs, each with the lane `distance` away.
bool is_paired(const Access& access, int distance) {
  const Pattern& pattern = *access.pattern;
  const LaneMask apart = lanes_where([&](int lane) {
    return has_lane(pattern.lanes, lane ^ distance) &&
           pattern.delta[lane] != pattern.delta[lane ^ distance];
  });
  return (apart & pattern.lanes) == 0;
}

// A wavefront carries 128 bytes, so 8-byte elements go half a warp at a time and 16-byte ones a
// quarter. A load in which lanes share their elements in pairs gets twice as many lanes in.
int lanes_in_wavefront(const Access& access) {
  const int bytes = access.op.memory.bytes;
  if (bytes <= 4) return kWarpSize;
  const bool is_load = access.op.memory.kind == AccessKind::Load;
  return (is_load && (is_paired(access, 1) || is_paired(access, 2)) ? 256 : 128) / bytes;
}

LaneMask lanes_from(int first, int count) { return kAllLanes >> (kWarpSize - count) << first; }

}  // namespace

std::uint32_t distinct_units(const Access& access, LaneMask lanes, std::uint64_t unit,
                             Row<std::uint64_t>& units) {
  std::uint32_t count = 0;
  std::uint64_t highest = 0;
  for (const int lane : EachLane(lanes)) {
    const std::uint64_t value = (access.buffer.address + access.offset_of(lane)) / unit;
    // Addresses mostly rise from lane to lane, and then there is nothing to search for.
    if (value <= highest &&
        std::find(units.begin(), units.begin() + count, value) != units.begin() + count)
      continue;
    highest = std::max(highest, value);
    units[count++] = value;
  }
  return count;
}

[[gnu::noinline]] std::uint32_t count_sectors(const Access& access) {
  if (access.pattern->is_consecutive) {
    const Address first = access.buffer.address + access.first_byte();
    return (first + access.span() - 1) / kSectorBytes - first / kSectorBytes + 1;
  }
  Row<std::uint64_t> sectors;
  return distinct_units(access, access.lanes(), kSectorBytes, sectors);
}

[[gnu::noinline]] std::uint32_t count_wavefronts(const Access& access) {
  if (access.op.memory.bytes <= 4 && access.pattern->is_consecutive) return 1;
  const int lanes_at_once = lanes_in_wavefront(access);
  std::uint32_t wavefronts = 0;
  for (int first = 0; first < kWarpSize; first += lanes_at_once) {
    wavefronts += busiest_bank(access, access.lanes() & lanes_from(first, lanes_at_once));
  }
  return wavefronts;
}

std::uint32_t count_ideal_wavefronts(const Access& access) {
  const int lanes_at_once = lanes_in_wavefront(access);
  std::uint32_t wavefronts = 0;
  for (int first = 0; first < kWarpSize; first += lanes_at_once) {
    if ((access.lanes() & lanes_from(first, lanes_at_once)) != 0) ++wavefronts;
  }
  return wavefronts;
}

}  // namespace cudalabs::sim
