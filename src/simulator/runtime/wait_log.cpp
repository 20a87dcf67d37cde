#include "runtime/wait_log.h"

#include <stdexcept>

namespace cudalabs::sim {
namespace {

constexpr std::size_t kMaxWaitsKept = 10'000;
constexpr std::size_t kMaxGraphNodesKept = 100'000;

}  // namespace

void WaitLog::add(QueuePlace first, const Frontier& awaited, const Frontier& known,
                  Ordering::Cause cause, const HostCall& call) {
  for (const auto [track, sequence] : awaited.marks()) {
    // A graph's branches end in its stream, which stands for them.
    if (track < 0 || known.includes(track, sequence)) continue;
    const QueuePlace last{track, sequence};
    if (waits_.size() == kMaxWaitsKept) {
      first_unlogged_ = std::min(first_unlogged_, first.sequence);
      return;
    }
    waits_.push_back({last, first, cause, call});
  }
}

void WaitLog::add_graph_node(std::uint64_t sequence, std::uint64_t graph_launch,
                             std::vector<std::uint64_t> dependencies) {
  if (graph_nodes_.size() < kMaxGraphNodesKept) {
    graph_nodes_[sequence] = {graph_launch, std::move(dependencies)};
  } else {
    first_unlogged_ = std::min(first_unlogged_, sequence);
  }
}

bool WaitLog::are_on_separate_branches(std::uint64_t earlier, std::uint64_t later) const {
  if (!graph_nodes_.contains(earlier) || !graph_nodes_.contains(later) ||
      graph_nodes_.at(earlier).launch != graph_nodes_.at(later).launch)
    return false;
  std::set<std::uint64_t> ancestors{later};
  while (!ancestors.empty() && *ancestors.rbegin() > earlier) {
    const GraphNode& latest = graph_nodes_.at(*ancestors.rbegin());
    ancestors.erase(std::prev(ancestors.end()));
    ancestors.insert(latest.dependencies.begin(), latest.dependencies.end());
  }
  return !ancestors.contains(earlier);
}

// A frontier holds all that its work has waited for in turn, so a chain of waits needs no search:
// its last link is in the log, and names the earlier work itself.
std::optional<Ordering> WaitLog::between(QueuePlace one, QueuePlace other) const {
  const auto [earlier, later] = std::ranges::minmax(one, other, {}, &QueuePlace::sequence);
  if (are_on_separate_branches(earlier.sequence, later.sequence)) return std::nullopt;
  if (one.stream == other.stream) return Ordering{};
  for (const auto& [last, first, cause, call] : waits_) {
    const bool awaits_earlier = last.stream == earlier.stream && last.sequence >= earlier.sequence;
    const bool delays_later = (first.stream == later.stream || first.stream == kEveryStream) &&
                              first.sequence <= later.sequence;
    if (awaits_earlier && delays_later)
      return Ordering{cause, std::string(call.name), call.stack.user_line()};
  }
  if (later.sequence >= first_unlogged_)
    throw std::out_of_range("the program waits too often for the simulator to keep its order");
  return std::nullopt;
}

}  // namespace cudalabs::sim
