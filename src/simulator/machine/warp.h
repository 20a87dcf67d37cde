// The state of a warp, and the scheduling of its lanes.
#pragma once

#include <cstdint>
#include <vector>

#include "machine/frame.h"

namespace cudalabs::sim {

struct Block;
class Grid;
class Observer;

// The loop that a strand last went round, and how often in a row since its last barrier.
struct Laps {
  const Op* first = nullptr;
  const Op* last = nullptr;  // the branch back to `first`
  std::uint32_t count = 0;
};

// Lanes of one warp that are at the same op, and so run together.
struct Strand {
  enum class State : std::uint8_t {
    Ready,
    Yielded,  // it seems to be waiting for another thread, so the others go first
    AtBarrier,
    AtCollective,
  };

  Frame* frame = nullptr;
  const Op* op = nullptr;
  LaneMask lanes = 0;
  State state = State::Ready;
  const Op* last_fork = nullptr;  // the latest branch that had a condition
  const Op* last_work = nullptr;  // the latest op in this frame that did more than steer
  Laps laps{};
};

struct Warp {
  // A loop that keeps reading what other threads may change uses up the warp's patience. Then it
  // yields, or a spin lock would starve the thread that holds it.
  static constexpr int kPatience = 1024;
  void note_poll(bool ends_loop) { patience -= ends_loop ? kPatience / 4 : 1; }

  [[nodiscard]] std::uint32_t thread(int lane) const { return index * kWarpSize + lane; }

  Block* block = nullptr;
  std::uint32_t index = 0;  // within the block
  LaneMask live = 0;        // the lanes that have not exited
  bool started = false;
  bool traced = false;                  // an observer wants to see every op
  mutable Observer* stepper = nullptr;  // the debugger, if it follows this warp
  int patience = kPatience;
  std::vector<Strand> strands;
};

enum class Turn : std::uint8_t { Finished, Yielded, Blocked };

// Runs the warp until none of its lanes can usefully go on.
Turn run_warp(Grid& grid, Warp& warp);

}  // namespace cudalabs::sim
