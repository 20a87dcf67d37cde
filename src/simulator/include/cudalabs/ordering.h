/// @file
/// What keeps two launches or copies from running at the same time on a GPU.
#pragma once

#include <cstdint>
#include <string>

#include "cudalabs/finding.h"

namespace cudalabs::sim {

/// Names a Launch or a Copy by its fields of the same names.
struct QueuePlace {
  int stream = 0;
  std::uint64_t sequence = 0;
};

/// Why one piece of work must finish before another starts.
struct Ordering {
  /// The rules of CUDA that give an order.
  enum class Cause : std::uint8_t {
    SameStream,     ///< A stream runs its work in order, and a graph follows its edges.
    DefaultStream,  ///< The default stream takes turns with all but the non-blocking streams.
    EventWait,      ///< The later one's stream waits for an event that follows the earlier one.
    HostWait,       ///< The host waited for the earlier one before it queued the later one.
    PageableCopy,   ///< The same, in an "asynchronous" copy to memory that is not pinned.
  };

  Cause cause = Cause::SameStream;
  /// The call that waited, or that put work in the default stream. Empty for Cause::SameStream.
  std::string call;
  SourceLine where;  ///< The line of that call.
};

}  // namespace cudalabs::sim
