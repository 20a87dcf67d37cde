/// @file
/// A mistake that the simulator found, and how it is written out.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cudalabs::sim {

/// A line of the user's source. `file` is empty when the program has no line information.
struct SourceLine {
  std::string file;
  int line = 0;
  bool approximate = false;  ///< The optimiser merged lines; this is the nearest known one.

  friend bool operator==(const SourceLine&, const SourceLine&) = default;
};

/// The kinds of finding. docs/findings.md explains each.
enum class Kind : std::uint8_t {
  OutOfBounds,
  SharedOutOfBounds,
  Misaligned,
  Uninitialized,
  SharedRace,
  GlobalRace,
  BarrierDivergence,
  WarpMask,
  HostPointerOnDevice,
  DevicePointerOnHost,
  UseAfterFree,
  BadFree,
  Leak,
  BadCopy,
  BadLaunch,
  BadArgument,
  MissingSync,
  EndlessLoop,
  HeapExhausted,
  BadCapture,
  SymbolOnHost,
  PrintfFormat,
  MemsetValue,
  SharedAlias,
  NotANumber,
  UnsynchronizedTiming,
  StackOverflow,
  Unsupported,  ///< The simulator's limit, not the user's mistake.
};

/// An error fails a lab; a warning does not.
enum class Severity : std::uint8_t { Error, Warning };

/// More about a finding: a second line that takes part in it, or (with no file) advice.
struct Note {
  SourceLine where;
  std::string message;
};

/// One mistake, however many threads made it.
struct Finding {
  Kind kind = Kind::Unsupported;
  Severity severity = Severity::Error;
  SourceLine where;
  std::string message;
  std::vector<Note> notes;
};

/// The name that reports use, such as "out-of-bounds".
std::string_view name_of(Kind kind);

/// The finding as a compiler would print it, with its source line quoted, ending in a newline.
/// Paths below the folder `relative_to` lose that prefix.
std::string to_text(const Finding& finding, std::string_view relative_to = {});

}  // namespace cudalabs::sim
