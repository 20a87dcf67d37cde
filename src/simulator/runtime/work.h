// A launch, copy, host function or marker, in a stream or in a graph.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "checks/footprint.h"
#include "machine/grid.h"
#include "report/call_stack.h"
#include "runtime/frontier.h"

namespace cudalabs::sim {

struct NodeDetails;

// The start or the end of a buffer's life, in the order of a stream.
struct LifetimeChange {
  enum class Kind : std::uint8_t { None, Allocation, Free };

  Kind kind = Kind::None;
  Address address = 0;
  std::uint64_t bytes = 0;
};

// A graph runs a copy of its work at each launch, so `run` must own all that it needs.
struct Work {
  [[nodiscard]] bool is_within(const Frontier& frontier) const {
    return frontier.includes(track, sequence);
  }
  // Whether it keeps the device busy, as launches, copies and memsets do.
  [[nodiscard]] bool takes_time() const { return !name.empty(); }
  [[nodiscard]] SourceLine line() const {
    return line_in_parent.line != 0 ? line_in_parent : queued_at.user_line();
  }

  std::string name;  // "kernel add" or "a copy"; empty unless it takes time
  CallStack queued_at;
  std::function<void(Work&)> run;             // may be null
  std::vector<Address> host_visible_buffers;  // those that it might touch
  LifetimeChange lifetime;
  bool is_host_function = false;               // `run` is the program's own code
  std::shared_ptr<const NodeDetails> details;  // what a graph tells about it; may be null

  // Set by whatever queues it.
  int stream = 0;
  int track = 0;
  int device = 0;
  std::uint64_t sequence = 0;
  std::uint64_t graph_launch = 0;  // as in Launch
  int depth = 0;                   // as in Launch
  SourceLine line_in_parent;       // if a kernel queued it
  Frontier done;                   // what has finished once this has
  bool wants_footprint = false;

  // Set by `run`.
  Footprint footprint;
  DeviceOutput output;
};

}  // namespace cudalabs::sim
