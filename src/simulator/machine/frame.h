// The registers and private memory of one call of a routine, for all the lanes of a warp.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "machine/lanes.h"
#include "machine/program.h"

namespace cudalabs::sim {

// Lanes that reach a function through the same calls share a frame, even if they arrive at
// different times. That lets them meet again inside it.
struct Frame {
  explicit Frame(const Routine& of);

  [[nodiscard]] std::byte* registers() const {
    return reinterpret_cast<std::byte*>(storage_.get());
  }
  [[nodiscard]] std::byte* private_memory(int lane) const {
    return registers() + routine->register_bytes + std::size_t{routine->private_bytes} * lane;
  }

  // The op to blame for `op`: itself, or else the nearest call that has a line of the user's.
  [[nodiscard]] const Op& user_op(const Op& op) const {
    return op.site->line.line != 0 || user_call == nullptr ? op : *user_call;
  }
  [[nodiscard]] const Site& user_site(const Op& op) const { return *user_op(op).site; }
  [[nodiscard]] bool in_library(const Op& op) const {
    return op.site->in_library || (op.site->line.line == 0 && called_by_library);
  }

  const Routine* routine;
  Frame* caller = nullptr;
  const Op* call = nullptr;  // in the caller
  int depth = 0;
  std::uint64_t stack_bytes = 0;  // that this call and those before it would take on a GPU
  LaneMask lanes = 0;             // those in this call or in one that it made
  std::vector<Frame*> callees;
  const Op* user_call = nullptr;
  bool called_by_library = false;
  std::vector<LaneMask> unwritten;  // for each register that accumulators.h watches

 private:
  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
  };
  std::unique_ptr<CacheLine[]> storage_;
};

// Reuses frames, which saves setting up their constants again.
class FramePool {
 public:
  explicit FramePool(const Program& program) : idle_(program.routines.size()) {}

  // The frame for a call of `routine` made by `call` in `caller`, which is null for a kernel.
  Frame& enter(const Routine& routine, Frame* caller, const Op* call, LaneMask lanes);

  // Takes the lanes out of the frame. Returns whether it is now empty, and so no longer in use.
  bool leave(Frame& frame, LaneMask lanes);

 private:
  Frame& take(const Routine& routine);

  std::vector<std::unique_ptr<Frame>> frames_;
  std::vector<std::vector<Frame*>> idle_;  // by Routine::index
};

}  // namespace cudalabs::sim
