#include "runtime/graph_launch.h"

#include "runtime/allocations.h"
#include "runtime/kernel_work.h"
#include "runtime/node_details.h"

namespace cudalabs::sim {
namespace {

// A point in a launch.
struct Reached {
  void include(const Reached& other) {
    done.include(other.done);
    last_nodes.insert(last_nodes.end(), other.last_nodes.begin(), other.last_nodes.end());
  }

  Frontier done;
  std::vector<std::uint64_t> last_nodes;  // their sequences
};

class GraphLaunch {
 public:
  GraphLaunch(Runtime& runtime, const Stream& stream)
      : runtime_(runtime), stream_(stream), number_(++runtime.graphs.launch_count) {}

  // Returns the point at which all of the plan has finished.
  Reached queue_plan(const Plan& plan, const Reached& start) {
    std::vector<Reached> ends;
    std::vector<bool> is_leaf(plan.size(), true);
    for (const PlannedNode& node : plan) {
      Reached after = node.dependencies.empty() ? start : Reached{};
      for (const std::size_t dependency : node.dependencies) {
        after.include(ends[dependency]);
        is_leaf[dependency] = false;
      }
      ends.push_back(queue_node(node, queue_plan(node.child, after)));
    }
    Reached end = plan.empty() ? start : Reached{};
    for (std::size_t i = 0; i < plan.size(); ++i) {
      if (is_leaf[i]) end.include(ends[i]);
    }
    return end;
  }

 private:
  Reached queue_node(const PlannedNode& node, Reached after) {
    Work work = node.is_enabled ? node.work : Work{};
    work.graph_launch = number_;
    Event* recorded = nullptr;
    if (const NodeDetails* details = work.details.get()) {
      const auto event = runtime_.events.find(details->event);
      if (details->type == cudaGraphNodeTypeKernel) {
        work.host_visible_buffers = reachable_host_visible_buffers(runtime_, details->arguments);
      } else if (event != runtime_.events.end() && details->type == cudaGraphNodeTypeWaitEvent) {
        after.done.include(event->second.frontier);
      } else if (event != runtime_.events.end()) {
        recorded = &event->second;
        work.run = recorded->restart_clock();
      }
    }
    prepare_graph_memory(runtime_, work);

    WorkQueue& queue = runtime_.queue;
    const std::uint64_t sequence = queue.next_sequence();
    queue.waits().add_graph_node(sequence, number_, std::move(after.last_nodes));
    const int track = take_track(after.done, sequence);
    Frontier done = queue.place(stream_, track, std::move(after.done), std::move(work));
    if (recorded != nullptr) recorded->frontier = done;
    return {std::move(done), {sequence}};
  }

  // A node may go on any track whose last node it follows.
  int take_track(const Frontier& after, std::uint64_t sequence) {
    for (Frontier::Mark& last : tracks_) {
      if (!after.includes(last.track, last.sequence)) continue;
      last.sequence = sequence;
      return last.track;
    }
    tracks_.push_back({tracks_.empty() ? stream_.id : runtime_.queue.new_branch(), sequence});
    return tracks_.back().track;
  }

  Runtime& runtime_;
  const Stream& stream_;
  std::uint64_t number_;
  std::vector<Frontier::Mark> tracks_;
};

}  // namespace

void launch_graph(Runtime& runtime, ExecutableGraph& graph, Stream& stream) {
  const bool frees_itself = (graph.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0;
  for (const PlannedNode& node : graph.plan) {
    const LifetimeChange& change = node.work.lifetime;
    if (change.kind != LifetimeChange::Kind::Allocation || frees_itself ||
        !runtime.graphs.unfreed_allocations.contains(change.address))
      continue;
    runtime.report({.kind = Kind::BadLaunch,
                    .message = "the graph is launched again before the memory that it allocated "
                               "is freed, so it does not run",
                    .notes = {{node.work.line(), "allocated here"},
                              {{},
                               "Free it in the graph or between launches, or instantiate with "
                               "cudaGraphInstantiateFlagAutoFreeOnLaunch."}}});
    throw Refusal{cudaErrorInvalidValue};
  }

  WorkQueue& queue = runtime.queue;
  queue.make_wait(stream, graph.last_launch);
  Reached end = GraphLaunch(runtime, stream).queue_plan(graph.plan, {stream.tail});
  // A marker joins the branches, so that the stream's own track stands for them all.
  queue.set_tail(stream, queue.place(stream, stream.id, std::move(end.done), {}));
  graph.last_launch = stream.tail;
  queue.start_host_functions();
}

}  // namespace cudalabs::sim
