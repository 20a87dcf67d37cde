// Remembers every wait of one stream for another, to say afterwards why two pieces of work could
// not have overlapped.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string_view>

#include "cudalabs/ordering.h"
#include "runtime/work.h"

namespace cudalabs::sim {

struct HostCall {
  std::string_view name;  // a literal
  CallStack stack;
};

class WaitLog {
 public:
  // Stands for the stream when it is the host that waits, since that holds back all later work.
  static constexpr int kEveryStream = -1;

  // Notes that the work from `first` onwards starts only after `awaited`. What it would have
  // followed anyway, `known`, is left out.
  void add(QueuePlace first, const Frontier& awaited, const Frontier& known, Ordering::Cause cause,
           const HostCall& call);

  // Nodes of one launch of a graph share its stream, but only their dependencies order them.
  void add_graph_node(std::uint64_t sequence, std::uint64_t graph_launch,
                      std::vector<std::uint64_t> dependencies);

  // See order_between() in cudalabs/simulator.h.
  [[nodiscard]] std::optional<Ordering> between(QueuePlace one, QueuePlace other) const;

 private:
  struct Wait {
    QueuePlace last_before;
    QueuePlace first_after;
    Ordering::Cause cause;
    HostCall call;
  };

  struct GraphNode {
    std::uint64_t launch;
    std::vector<std::uint64_t> dependencies;
  };

  [[nodiscard]] bool are_on_separate_branches(std::uint64_t earlier, std::uint64_t later) const;

  std::deque<Wait> waits_;
  std::map<std::uint64_t, GraphNode> graph_nodes_;  // by sequence
  std::uint64_t first_unlogged_ = UINT64_MAX;       // the sequence from which waits were not kept
};

}  // namespace cudalabs::sim
