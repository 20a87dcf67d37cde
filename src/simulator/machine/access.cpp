#include "machine/access.h"

#include <algorithm>

#include "machine/accumulators.h"
#include "machine/address_resolution.h"
#include "machine/grid.h"

namespace cudalabs::sim {
namespace {

// Lanes further apart than this are handled separately, so that a delta fits 32 bits.
constexpr std::uint64_t kMaxDelta = std::uint64_t{1} << 30;

// The extra time that the checks take over scattered lanes, in the units of Op::cost.
constexpr std::uint32_t kNewPatternCost = 30;
constexpr std::uint32_t kFarLaneCost = 25;
constexpr std::uint64_t kFarSpan = 4096;

// Whether the lanes lie as they did the last time. Most do.
template <typename Pointer>
bool follows(const Step& step, Register addresses, Pointer base, const Pattern& pattern) {
  Pointer difference = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const auto delta = static_cast<Pointer>(pattern.delta[lane]);
    difference |= step.get<Pointer>(addresses, lane) ^ (base + delta);
  }
  return difference == 0;
}

// Fills in the lanes' distances from `base`. False if one of them is too far away.
template <typename Pointer>
bool measure(const Step& step, Register addresses, Pointer base, Row<std::int32_t>& delta) {
  Pointer too_far = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const Pointer takes_part = (step.lanes & kLaneBits[lane]) != 0 ? ~Pointer{0} : 0;
    const Pointer distance = (step.get<Pointer>(addresses, lane) - base) & takes_part;
    too_far |= (distance + Pointer{kMaxDelta}) / (2 * Pointer{kMaxDelta});
    delta[lane] = static_cast<std::int32_t>(distance);
  }
  return too_far == 0;
}

void describe(Pattern& pattern, int bytes) {
  const int first = first_lane(pattern.lanes);
  std::int32_t lowest = 0;
  std::int32_t highest = 0;
  std::int32_t all_bits = 0;
  for (const std::int32_t delta : pattern.delta) {
    lowest = std::min(lowest, delta);
    highest = std::max(highest, delta);
    all_bits |= delta;
  }
  const LaneMask in_step =
      lanes_where([&](int lane) { return pattern.delta[lane] == (lane - first) * bytes; });
  const bool has_no_gaps = last_lane(pattern.lanes) - first + 1 == lane_count(pattern.lanes);
  pattern.lowest = lowest;
  pattern.highest = highest;
  pattern.all_bits = all_bits;
  pattern.is_consecutive = has_no_gaps && (pattern.lanes & ~in_step) == 0;

  std::int32_t off_step = 0;
  std::int32_t spread = 0;
  for (int start = 0; start < kWarpSize; start += Pattern::kGroupLanes) {
    for (int i = 0; i < Pattern::kGroupLanes; ++i) {
      const std::int32_t distance = pattern.delta[start + i] - pattern.delta[start];
      off_step |= distance ^ (i * bytes);
      spread |= distance;
    }
  }
  pattern.groups_are_consecutive = off_step == 0;
  pattern.groups_are_uniform = spread == 0;
}

const std::shared_ptr<Pattern>& pattern_of(const Op& op, Grid& grid, LaneMask lanes,
                                           const Row<std::int32_t>& delta) {
  std::shared_ptr<Pattern>& pattern = grid.state_of(op).pattern;
  if (pattern && pattern->lanes == lanes) {
    std::int32_t difference = 0;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      difference |= pattern->delta[lane] ^ delta[lane];
    }
    if (difference == 0) return pattern;
  }
  if (pattern.use_count() != 1) pattern = std::make_shared<Pattern>();
  pattern->lanes = lanes;
  pattern->delta = delta;
  pattern->serial = grid.add_work(kNewPatternCost);
  describe(*pattern, op.memory.bytes);
  return pattern;
}

// Brings the op's pattern up to date. False if its lanes are too far apart to have one.
template <typename Pointer>
bool update_pattern(const Op& op, const Step& step, const Pattern* last) {
  const auto base = step.get<Pointer>(op.in[0], first_lane(step.lanes));
  if (step.lanes == kAllLanes && last != nullptr && last->lanes == kAllLanes &&
      follows(step, op.in[0], base, *last)) {
    return true;
  }
  Row<std::int32_t> delta;
  if (!measure(step, op.in[0], base, delta)) return false;
  pattern_of(op, *step.grid, step.lanes, delta);
  return true;
}

[[gnu::always_inline]] inline void access_buffer(const Access& access, Step& step) {
  Buffer& buffer = access.buffer;
  const Op& op = access.op;
  if (!buffer.touched_chunks.full()) {
    if (access.span() <= Buffer::kChunkBytes) {
      buffer.touch(access.first_byte(), access.span());
    } else {
      for (const int lane : EachLane(access.lanes())) {
        buffer.touch(access.offset_of(lane), op.memory.bytes);
      }
    }
  }
  if (access.span() > kFarSpan) step.grid->add_work(kFarLaneCost * lane_count(access.lanes()));
  step.grid->announce_access(access);
  op.memory.transfer(op, step, buffer.data + access.offset, *access.pattern);
}

void access_private(const Op& op, Step& step, std::byte* base, const Pattern& pattern) {
  if (step.warp->traced) step.grid->announce(&Observer::private_accessed, op, step, base, pattern);
  op.memory.transfer(op, step, base, pattern);
  if (op.feeds != Feeds::Nothing) watch_local_load(op, step, pattern.lanes);
}

Address generic_address(const Op& op, const Step& step, int lane) {
  const Address address = step.bits(op.in[0], lane) + op.memory.offset;
  if (op.memory.space != Space::Shared) return address;
  return kSharedWindow.begin + static_cast<std::uint32_t>(address);
}

// The usual case for local memory: all lanes are in one function's variables, and aligned.
bool access_local_at_once(const Op& op, Step& step, Address base) {
  const Region region = region_near(step, base);
  if (region.frame == nullptr || region.size < op.memory.bytes) return false;
  const Address last = region.size - op.memory.bytes;
  const std::uint32_t lane_stride = region.frame->routine->private_bytes;
  const int first = first_lane(step.lanes);
  const Address first_offset = base - region.begin;
  Pattern pattern{.lanes = step.lanes};
  for (const int lane : EachLane(step.lanes)) {
    const Address address = step.get<Address>(op.in[0], lane) + op.memory.offset;
    if (address - region.begin > last || (address & (op.memory.bytes - 1)) != 0) return false;
    pattern.delta[lane] = static_cast<std::int32_t>(address - base + (lane - first) * lane_stride);
  }
  access_private(op, step,
                 region.frame->private_memory(first) + region.private_offset + first_offset,
                 pattern);
  return true;
}

// The usual case: all lanes are in one buffer and aligned. False, having done nothing, otherwise.
bool access_at_once(const Op& op, Step& step) {
  const int first = first_lane(step.lanes);
  const Address base = generic_address(op, step, first);
  if (kLocalWindow.contains(base)) return access_local_at_once(op, step, base);
  Buffer*& buffer = step.grid->state_of(op).buffer;
  if (kSharedWindow.contains(base)) {
    buffer = shared_array_near(step, base);
  } else if (buffer == nullptr || buffer->freed || !buffer->contains(base, 1)) {
    buffer = step.grid->memory().find(base);
  }
  if (buffer == nullptr) return false;

  const std::shared_ptr<Pattern>& pattern = step.grid->state_of(op).pattern;
  const bool are_close = op.in[0].lane_bytes == 4
                             ? update_pattern<std::uint32_t>(op, step, pattern.get())
                             : update_pattern<Address>(op, step, pattern.get());
  if (!are_close) return false;

  const Access access{op, step, *buffer, base - buffer->address, pattern, true};
  const bool is_aligned = ((base | pattern->all_bits) & (op.memory.bytes - 1)) == 0;
  if (!is_aligned || !buffer->contains(base + pattern->lowest, access.span())) return false;
  access_buffer(access, step);
  return true;
}

void access_piece_by_piece(const Op& op, Step& step) {
  Row<Address> addresses{};  // a load may overwrite the register that they come from
  for (const int lane : EachLane(step.lanes)) {
    addresses[lane] = generic_address(op, step, lane);
  }
  bool starts_request = true;
  for (LaneMask remaining = step.lanes; remaining != 0;) {
    const int first = first_lane(remaining);
    const Address base = addresses[first];
    const Region region = region_near(step, base);
    const auto fits = [&](int lane) {
      const Address address = addresses[lane];
      return region.holds(address, op.memory.bytes) && (address & (op.memory.bytes - 1)) == 0 &&
             address - base + kMaxDelta < 2 * kMaxDelta;
    };
    if (!fits(first)) {
      reject_access(op, step, first, base, region);
      for (const Register& output : op.outputs()) {
        step.set_bits(output, first, 0);
      }
      step.grid->add_work(kNewPatternCost);
      remaining &= ~lane_bit(first);
      continue;
    }

    Pattern piece{.lanes = remaining & lanes_where(fits)};
    const std::int64_t lane_stride =
        region.frame != nullptr ? region.frame->routine->private_bytes : 0;
    for (const int lane : EachLane(piece.lanes)) {
      piece.delta[lane] =
          static_cast<std::int32_t>(addresses[lane] - base + (lane - first) * lane_stride);
    }
    const std::uint64_t offset = base - region.begin;
    if (region.buffer != nullptr) {
      const auto& pattern = pattern_of(op, *step.grid, piece.lanes, piece.delta);
      access_buffer({op, step, *region.buffer, offset, pattern, starts_request}, step);
      starts_request = false;
    } else {
      access_private(op, step, region.frame->private_memory(first) + region.private_offset + offset,
                     piece);
    }
    remaining &= ~piece.lanes;
  }
}

}  // namespace

// With -G an atomic is a function of its own, and the op after the call receives its result.
bool is_awaited_by_loop(const Op& op, const Frame& frame) {
  return op.ends_loop ||
         (frame.caller != nullptr && is_awaited_by_loop(*(frame.call + 1), *frame.caller));
}

void access_memory(const Op& op, Step& step) {
  if (!access_at_once(op, step)) access_piece_by_piece(op, step);
  const MemoryDetails& memory = op.memory;
  if (memory.kind != AccessKind::Store && (memory.is_volatile || memory.is_atomic)) {
    if (op.result_is_used) step.warp->note_poll(is_awaited_by_loop(op, *step.frame));
  }
}

void access_call_parameter(const Op& op, Step& step) {
  Pattern pattern{.lanes = step.lanes};
  for (int lane = 0; lane < kWarpSize; ++lane) {
    pattern.delta[lane] = lane * static_cast<std::int32_t>(step.frame->routine->private_bytes);
  }
  access_private(op, step, step.frame->private_memory(0) + op.memory.offset, pattern);
}

std::array<std::byte, 32> stored_bytes(const Op& op, const Step& step, int lane) {
  std::array<std::byte, 32> bytes{};
  const int element_bytes = ptx::bytes_of(op.type);
  for (int i = 1; i < op.in_count; ++i) {
    const std::uint64_t value = step.bits(op.in[i], lane);
    std::memcpy(&bytes[(i - 1) * element_bytes], &value, element_bytes);
  }
  return bytes;
}

}  // namespace cudalabs::sim
