#include "profiling/load_waits.h"

#include <algorithm>
#include <map>
#include <set>

namespace cudalabs::sim {
namespace {

// Walks through a routine's ops in the order of its flow.
class WaitCounter {
 public:
  void visit(const Op& op, double warps, const LineCosts& costs) {
    // ptxas moves loads up, also out of a bounds check. It does not move them out of a loop, or
    // past a barrier or a store that may change them.
    if (op.loop_depth != loop_depth_ || op.flow == Flow::Barrier) has_waited_here_ = false;
    loop_depth_ = op.loop_depth;

    const bool uses_load = std::ranges::any_of(
        op.inputs(), [&](const Register& input) { return on_their_way_.contains(input.offset); });
    const bool only_copies = op.op_class == OpClass::Move;
    if (uses_load && !only_copies && !op.memory.is_async) wait(warps);
    if (op.op_class != OpClass::Move) since_load_ += warps;
    if (costs.store_requests > 0) has_waited_here_ = false;

    if (costs.load_requests > 0) {
      since_load_ = 0;
      loading_warps_ = std::max(loading_warps_, warps);
    }
    if (costs.load_requests > 0 || (uses_load && only_copies)) {
      for (const Register& output : op.outputs()) {
        on_their_way_.insert(output.offset);
      }
    }
  }

  LoadWaits total;

 private:
  void wait(double warps) {
    if (!has_waited_here_) {
      total.waits += std::min(warps, loading_warps_);
      total.instructions_meanwhile += since_load_;
    }
    has_waited_here_ = true;
    on_their_way_.clear();
    loading_warps_ = 0;
  }

  std::set<std::uint32_t> on_their_way_;  // registers
  double loading_warps_ = 0;
  double since_load_ = 0;
  int loop_depth_ = 0;
  bool has_waited_here_ = false;
};

}  // namespace

LoadWaits count_load_waits(const Grid& grid, const TrafficRecorder& traffic) {
  LoadWaits all;
  for (const Routine& routine : grid.program().routines) {
    std::map<std::uint32_t, const Op*> by_rank;
    for (const Op& op : routine.ops) {
      if (grid.state_of(op).warps != 0) by_rank[op.rank] = &op;
    }
    WaitCounter counter;
    for (const auto& [rank, op] : by_rank) {
      counter.visit(*op, static_cast<double>(grid.state_of(*op).warps), traffic.costs_of(*op));
    }
    all.waits += counter.total.waits;
    all.instructions_meanwhile += counter.total.instructions_meanwhile;
  }
  return all;
}

}  // namespace cudalabs::sim
