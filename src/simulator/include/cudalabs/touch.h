/// @file
/// One thread's access to memory, as cudalabs/simulator.h records it on request.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace cudalabs::sim {

/// What a thread does to memory.
enum class Use : std::uint8_t { Read, Write, Atomic };

/// One thread's part in one load, store or atomic.
struct Touch {
  Use use = Use::Read;
  std::uint64_t block = 0;   ///< Counted through the grid, with x changing fastest.
  std::uint32_t thread = 0;  ///< Counted through its block in the same way.

  std::uint64_t array = 0;  ///< The address at which the allocation or variable starts.
  std::uint64_t array_bytes = 0;
  std::string shared_name;  ///< The variable's name, if it is in shared memory.
  std::int64_t offset = 0;  ///< In bytes. It may be out of bounds, on either side.
  std::uint32_t bytes = 0;
};

/// Recording is for small launches. Touches beyond this many are dropped.
inline constexpr std::size_t kMostTouches = 1 << 16;

}  // namespace cudalabs::sim
