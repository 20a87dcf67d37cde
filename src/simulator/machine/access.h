// One warp's access to memory, as the checks see it.
#pragma once

#include <memory>

#include "machine/buffer.h"
#include "machine/step.h"

namespace cudalabs::sim {

// Where the lanes of an access are, relative to the first of them. An instruction usually repeats
// its pattern from warp to warp, so whatever follows from the pattern is worked out only once.
struct Pattern {
  Row<std::int32_t> delta{};  // in bytes; 0 for lanes that take no part
  LaneMask lanes = 0;
  std::int32_t lowest = 0;
  std::int32_t highest = 0;
  std::uint32_t all_bits = 0;   // every delta ORed together, to test their alignment at once
  bool is_consecutive = false;  // neighbouring lanes have neighbouring elements, with none left out
  // What holds within each group of kGroupLanes lanes, as in the rows of a two-dimensional block.
  static constexpr int kGroupLanes = 8;
  bool groups_are_consecutive = false;
  bool groups_are_uniform = false;
  std::uint64_t serial = 0;  // changes whenever the rest does
};

// An access that is within bounds. Lanes that reach different buffers give one Access for each.
struct Access {
  [[nodiscard]] LaneMask lanes() const { return pattern->lanes; }
  [[nodiscard]] Address address() const { return buffer.address + offset; }
  [[nodiscard]] std::uint64_t offset_of(int lane) const { return offset + pattern->delta[lane]; }
  [[nodiscard]] std::uint64_t first_byte() const { return offset + pattern->lowest; }
  [[nodiscard]] std::uint64_t span() const {
    return std::int64_t{pattern->highest} - pattern->lowest + op.memory.bytes;
  }

  const Op& op;
  const Step& step;
  Buffer& buffer;
  std::uint64_t offset;                     // of the first lane, in the buffer
  const std::shared_ptr<Pattern>& pattern;  // does not change while anyone else holds it
  bool starts_request;                      // false for an instruction's second buffer
};

enum class Problem : std::uint8_t {
  OutOfBounds,
  Misaligned,
  MisalignedStride,  // of a matrix; BadAccess::offset is the stride
  LanesDisagree,     // on where a matrix is; BadAccess::offset is the other lane
  Freed,
  NullPointer,
  HostPointer,
  WildPointer,
  OutsideLocalMemory,
  OutsideSurface,  // BadAccess::offset is the coordinate, and region_bytes the largest allowed
  NotAFunction,
  NotATexture,
  StackOverflow,
  BadFree,  // free() in a kernel
};

// One lane's access that cannot be made. A load gives zero, and a store is dropped.
struct BadAccess {
  const Op& op;
  const Step& step;
  int lane;
  Problem problem;
  Address address;
  const Buffer* buffer = nullptr;  // the one that was probably meant
  std::int64_t offset = 0;         // in that buffer, or else in the local memory
  std::uint64_t region_bytes = 0;
};

// The handler of every load, store and atomic that takes an address.
void access_memory(const Op& op, Step& step);

// The handler of loads and stores of a call's parameters, at Op::memory.offset in private memory.
void access_call_parameter(const Op& op, Step& step);

// Whether leaving a loop depends on what the op reads.
bool is_awaited_by_loop(const Op& op, const Frame& frame);

// The bytes that `lane` is about to store.
std::array<std::byte, 32> stored_bytes(const Op& op, const Step& step, int lane);

}  // namespace cudalabs::sim
