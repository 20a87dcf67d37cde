// Reads a path's value in each lane of a warp that has stopped.
#pragma once

#include <map>
#include <optional>

#include "debugger/variables/path.h"
#include "debugger/variables/stepper.h"
#include "machine/grid.h"

namespace cudalabs::sim {

struct Values {
  LaneMask lanes = 0;         // those that have one
  Row<std::uint64_t> bits{};  // a signed integer's are extended to 64
};

class ValueReader {
 public:
  ValueReader(const Grid& grid, Stepper& stepper) : grid_(grid), stepper_(stepper) {}

  // The path must lead to a scalar. Lanes that are elsewhere in the variable's scope are read too.
  Values read(const Path& path, const Stop& stop);

  // Where a shared, global or constant variable or a kernel's parameter is, or 0.
  Address address_of(const std::string& symbol);

 private:
  // How far a lane has come along a path: to an address, or to bytes that have none.
  struct Cursor {
    std::array<std::byte, 16> bytes{};
    bool is_address = false;
    std::uint64_t position = 0;  // the address, or else a place in `bytes`
  };

  std::optional<std::uint64_t> read_lane(const Path& path, const Stop& stop, int lane);
  std::optional<std::uint64_t> calculate_lane(const Path& path, const Stop& stop, int lane);
  std::optional<Cursor> start(const SourceVariable& variable, const Stop& stop, int lane);
  std::optional<std::uint64_t> load(const Cursor& cursor, std::uint64_t size, const Stop& stop,
                                    int lane);

  const Grid& grid_;
  Stepper& stepper_;
  std::map<std::string, Address> symbols_;
};

// Where the frame's local variables start.
inline Address local_address(const Frame& frame) {
  return kLocalWindow.begin + frame.depth * kLocalStride + kLocalVariablesOffset;
}

}  // namespace cudalabs::sim
