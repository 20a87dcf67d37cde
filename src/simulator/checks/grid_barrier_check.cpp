#include "checks/grid_barrier_check.h"

#include "report/text.h"

namespace cudalabs::sim {

void GridBarrierCheck::accessed(const Access& access) {
  if (access.buffer.address != grid_.device().grid_workspace ||
      access.op.memory.kind != AccessKind::Atomic)
    return;
  site_ = &access.step.frame->user_site(access.op);
  warp_ = access.step.warp;
  arrived_.insert(warp_->block->index);
  if (arrived_.size() == grid_.shape().grid.volume()) {
    arrived_.clear();
    order_.grid_synced();
  }
  report_if_stuck();
}

void GridBarrierCheck::block_finished(const Block& block) {
  if (!grid_.is_cooperative() || arrived_.contains(block.index)) return;
  ended_block_ = block.position;
  report_if_stuck();
}

void GridBarrierCheck::report_if_stuck() {
  if (!ended_block_ || arrived_.empty() || grid_.stopped()) return;
  if (auto* entry = findings_.add(Kind::BarrierDivergence, *site_, *warp_, lane_bit(0))) {
    const Dim3 shape = grid_.shape().grid;
    entry->finding.message = text("block ", coordinates(warp_->block->position, shape),
                                  " waits for ever at this barrier for the grid, because block ",
                                  coordinates(*ended_block_, shape), " ends without reaching it");
    entry->advice =
        "Every thread of the grid must call grid.sync() equally often. Guard the work, not the "
        "barrier, and do not return early.";
  }
  grid_.stop(Fault::Timeout);
}

// The header traps if it finds that the launch has no workspace.
void GridBarrierCheck::trapped(const Op& op, const Step& step) {
  if (grid_.is_cooperative() || !grid_.has_asked_for_workspace || !step.frame->in_library(op))
    return;
  auto* entry = findings_.add(Kind::BadLaunch, step.frame->user_site(op), *step.warp,
                              lane_bit(first_lane(step.lanes)));
  if (entry == nullptr) return;
  entry->finding.message =
      text(grid_.program().name, " synchronises its grid, but its launch is not cooperative");
  entry->finding.notes.push_back({launched_at_.user_line(), "launched here"});
  entry->advice =
      "Launch it with cudaLaunchCooperativeKernel, which makes sure that all its blocks run at "
      "once.";
}

}  // namespace cudalabs::sim
