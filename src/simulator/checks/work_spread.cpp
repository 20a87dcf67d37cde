#include "checks/work_spread.h"

#include <algorithm>

namespace cudalabs::sim {

void WorkSpread::block_resumed(const Block& block) {
  if (block.slot >= blocks_.size()) blocks_.resize(block.slot + 1);
  has_ticket_.resize(blocks_.size());
  blocks_[block.slot].resize(block.warps.size());
  running_ = blocks_[block.slot].data();
}

void WorkSpread::accessed(const Access& access) {
  const Buffer& buffer = access.buffer;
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
  WarpBytes& bytes = running_[access.step.warp->index][traffic];
  if (access.lanes() == kAllLanes) {
    bytes.every_lane += access.op.memory.bytes;
    return;
  }
  bytes.has_extra = true;
  for (const int lane : EachLane(access.lanes())) {
    bytes.extra[lane] += access.op.memory.bytes;
  }
}

void WorkSpread::block_finished(const Block& block) {
  if (has_ticket_[block.slot]) ++blocks_taking_tickets_;
  has_ticket_[block.slot] = false;
  for (const Traffic traffic : {GlobalReads, GlobalWrites, SharedAccesses, SharedWrites}) {
    add_block(spreads_[traffic], blocks_[block.slot], traffic);
  }
}

void WorkSpread::add_block(Spread& spread, BlockBytes& block, Traffic traffic) {
  std::uint64_t block_bytes = 0;
  const auto add_threads = [&](std::uint64_t count, std::uint64_t bytes_of_each) {
    block_bytes += count * bytes_of_each;
    spread.busiest_thread = std::max(spread.busiest_thread, bytes_of_each);
    spread.threads += bytes_of_each != 0 ? count : 0;
  };
  for (auto& warp : block) {
    WarpBytes& bytes = warp[traffic];
    const std::uint64_t every_lane = std::exchange(bytes.every_lane, 0);
    if (every_lane != 0 || bytes.has_extra) ++spread.warps;
    if (!std::exchange(bytes.has_extra, false)) {
      add_threads(kWarpSize, every_lane);
      continue;
    }
    for (std::uint64_t& extra : bytes.extra) {
      add_threads(1, every_lane + std::exchange(extra, 0));
    }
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
