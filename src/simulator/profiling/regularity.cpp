#include "profiling/regularity.h"

#include <algorithm>
#include <array>

namespace cudalabs::sim {

bool is_irregular(const Access& access) {
  if (access.pattern->is_consecutive) return false;

  // A block has a stride for each of its three dimensions, and an index may wrap round.
  std::array<std::int64_t, 4> strides = {};
  auto* end = strides.begin();
  for (const int lane : EachLane(access.lanes() & (access.lanes() << 1))) {
    const std::int64_t stride =
        std::int64_t{access.pattern->delta[lane]} - access.pattern->delta[lane - 1];
    if (std::find(strides.begin(), end, stride) != end) continue;
    if (end == strides.end()) return true;
    *end++ = stride;
  }
  return false;
}

bool looks_up_in_small_table(const Access& access) {
  constexpr std::uint64_t kSmallTableBytes = 4096;
  if (access.op.memory.kind != AccessKind::Load || access.span() > kSmallTableBytes) return false;
  std::int32_t previous = access.pattern->lowest;
  for (const int lane : EachLane(access.lanes())) {
    if (access.pattern->delta[lane] < previous) return true;
    previous = access.pattern->delta[lane];
  }
  return false;
}

}  // namespace cudalabs::sim
