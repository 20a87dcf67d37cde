#include "checks/work_spread.h"

#include <algorithm>

namespace cudalabs::sim {

void WorkSpread::block_started(const Block& block) {
  if (block.slot >= blocks_.size()) blocks_.resize(block.slot + 1);
  blocks_[block.slot].assign(block.warps.size(), {});
  has_ticket_.resize(blocks_.size());
  has_ticket_[block.slot] = false;
}

void WorkSpread::accessed(const Access& access) {
  const Buffer& buffer = access.buffer;
  if (buffer.kind == BufferKind::Constant || buffer.kind == BufferKind::Internal) return;
  const bool is_load = access.op.memory.kind == AccessKind::Load;
  if (buffer.is_shared()) {
    count(access, SharedAccesses);
    if (!is_load) count(access, SharedWrites);
  } else {
    count(access, is_load ? GlobalReads : GlobalWrites);
    if (access.op.memory.accumulates && access.op.result_is_used) {
      has_ticket_[access.step.warp->block->slot] = true;
    }
  }
}

void WorkSpread::count(const Access& access, Traffic traffic) {
  const Warp& warp = *access.step.warp;
  WarpBytes& bytes = blocks_[warp.block->slot][warp.index][traffic];
  if (access.lanes() == kAllLanes) {
    bytes.every_lane += access.op.memory.bytes;
    return;
  }
  for (const int lane : EachLane(access.lanes())) {
    bytes.extra[lane] += access.op.memory.bytes;
  }
}

void WorkSpread::block_finished(const Block& block) {
  if (has_ticket_[block.slot]) ++blocks_taking_tickets_;
  for (const Traffic traffic : {GlobalReads, GlobalWrites, SharedAccesses, SharedWrites}) {
    add_block(spreads_[traffic], blocks_[block.slot], traffic);
  }
}

void WorkSpread::add_block(Spread& spread, const BlockBytes& block, Traffic traffic) {
  std::uint64_t block_bytes = 0;
  for (const auto& warp : block) {
    const std::uint64_t threads_before = spread.threads;
    for (const std::uint64_t extra : warp[traffic].extra) {
      const std::uint64_t thread_bytes = warp[traffic].every_lane + extra;
      block_bytes += thread_bytes;
      spread.busiest_thread = std::max(spread.busiest_thread, thread_bytes);
      spread.threads += thread_bytes != 0 ? 1 : 0;
    }
    if (spread.threads != threads_before) ++spread.warps;
  }
  spread.bytes += block_bytes;
  spread.busiest_block = std::max(spread.busiest_block, block_bytes);
}

void WorkSpread::add_totals(Launch& launch) const {
  launch.blocks_taking_tickets = blocks_taking_tickets_;
  launch.global_reads = spreads_[GlobalReads];
  launch.global_writes = spreads_[GlobalWrites];
  launch.shared_accesses = spreads_[SharedAccesses];
  launch.shared_writes = spreads_[SharedWrites];
}

}  // namespace cudalabs::sim
