#include "checks/thread_order.h"

#include <algorithm>

namespace cudalabs::sim {

void SyncTable::join(LaneMask senders, LaneMask receivers, Time now) {
  if (!pairs_) pairs_ = std::make_unique<Row<Row<Time>>>();
  Row<Time> merged{};
  for (const int sender : EachLane(senders)) {
    for (int other = 0; other < kWarpSize; ++other) {
      merged[other] = std::max(merged[other], (*pairs_)[sender][other]);
    }
    merged[sender] = now;
  }
  for (const int receiver : EachLane(receivers)) {
    (*pairs_)[receiver] = merged;
  }
  latest_ = now;
}

void ThreadOrder::Acquired::merge(const Acquired& other) {
  up_to = std::max(up_to, other.up_to);
  places |= other.places;
  fenced_up_to = std::max(fenced_up_to, other.fenced_up_to);
}

// Code often has every thread fence, then a barrier, and then one thread raise the flag.
void ThreadOrder::Group::share_fences(Time now) {
  for (const Scope scope : {kBlock, kDevice}) {
    if (std::exchange(has_new_fence[scope], false)) fenced_before[scope] = now;
  }
}

void ThreadOrder::block_started(const Block& block) {
  if (block.slot >= blocks_.size()) blocks_.resize(block.slot + 1);
  BlockState& state = blocks_[block.slot];
  state.index = block.index;
  state.warp_syncs.join_all(++now_);
  state.lane_syncs.resize(block.warps.size());
  state.group = {};
  state.warps.assign(block.warps.size(), {});
  state.threads.clear();
}

void ThreadOrder::block_resumed(const Block& block) {
  running_ = &blocks_[block.slot];
  if (turns_.empty() || turns_.back().block != block.index) turns_.push_back({++now_, block.index});
}

void ThreadOrder::barrier_released(const Block& block, const Barrier& barrier) {
  LaneMask senders = 0;
  LaneMask receivers = 0;
  bool all_wait = barrier.arrived >= block.live_threads;
  for (const Barrier::Arrival& arrival : barrier.arrivals) {
    const LaneMask warp = lane_bit(static_cast<int>(arrival.warp->index));
    const bool waits = (arrival.strand.op->mode & kBarrierNoWait) == 0;
    senders |= warp;
    receivers |= waits ? warp : 0;
    all_wait &= waits;
  }
  if (all_wait) {
    running_->warp_syncs.join_all(++now_);
  } else {
    running_->warp_syncs.join(senders, receivers, ++now_);
  }
  running_->group.share_fences(now_);
  for (const ThreadState& thread : running_->threads) {
    running_->group.acquired.merge(thread.acquired);
  }
}

void ThreadOrder::warp_synced(const Warp& warp, LaneMask lanes) {
  SyncTable& syncs = running_->lane_syncs[warp.index];
  if (lanes == warp.live) {
    syncs.join_all(++now_);
  } else {
    syncs.join(lanes, lanes, ++now_);
  }
  Group& group = running_->warps[warp.index];
  group.share_fences(now_);
  if (running_->threads.empty()) return;
  for (const int lane : EachLane(lanes)) {
    group.acquired.merge(running_->threads[warp.thread(lane)].acquired);
  }
}

ThreadOrder::ThreadState& ThreadOrder::state_of(std::uint32_t thread) {
  running_->threads.resize(running_->warps.size() * kWarpSize);
  return running_->threads[thread];
}

ThreadOrder::Acquired ThreadOrder::acquired_by(std::uint32_t thread) const {
  Acquired acquired = running_->group.acquired;
  acquired.merge(running_->warps[thread / kWarpSize].acquired);
  if (!running_->threads.empty()) acquired.merge(running_->threads[thread].acquired);
  return acquired;
}

void ThreadOrder::fenced(const Op& op, const Step& step) {
  has_fences_ = true;
  ++now_;
  const Warp& warp = *step.warp;
  for (const Scope scope : {kBlock, kDevice}) {
    if (scope == kDevice && op.memory.block_scope) continue;
    running_->group.has_new_fence[scope] = true;
    running_->warps[warp.index].has_new_fence[scope] = true;
    for (const int lane : EachLane(step.lanes)) {
      // What the thread has acquired from its own block is passed on too.
      const Time block =
          std::max(running_->warp_syncs.latest(), acquired_by(warp.thread(lane)).up_to);
      state_of(warp.thread(lane)).fence[scope] = {now_, running_->lane_syncs[warp.index].latest(),
                                                  block};
      if (scope == kDevice)
        state_of(warp.thread(lane)).acquired.fenced_up_to = acquired_by(warp.thread(lane)).up_to;
    }
  }
}

void ThreadOrder::acquire(std::uint32_t thread, const std::byte* place, bool needs_no_fence) {
  const auto found = places_.find(place);
  if (found == places_.end()) return;
  Acquired offered = found->second.offered;
  if (needs_no_fence) offered.fenced_up_to = offered.up_to;
  state_of(thread).acquired.merge(offered);
}

void ThreadOrder::publish(std::uint32_t thread, const std::byte* place) {
  if (running_->threads.empty()) return;
  ThreadState& state = state_of(thread);
  std::array<Coverage, 2> coverage = state.fence;
  for (const Scope scope : {kBlock, kDevice}) {
    coverage[scope].warp =
        std::max(coverage[scope].warp, running_->warps[thread / kWarpSize].fenced_before[scope]);
    coverage[scope].block = std::max(coverage[scope].block, running_->group.fenced_before[scope]);
  }
  if (coverage[kBlock] == Coverage{}) return;

  const auto [entry, is_new] = places_.try_emplace(place);
  Place& flag = entry->second;
  if (is_new) flag.bit = std::uint64_t{1} << (places_.size() % 64);
  flag.offered.merge({now_, flag.bit | acquired_by(thread).places});

  // A thread that spins on a lock publishes the same thing over and over.
  if (std::exchange(state.published, coverage[kBlock]) != coverage[kBlock])
    state.published_places = 0;
  if ((state.published_places & flag.bit) != 0) return;
  state.published_places |= flag.bit;
  publications_[running_->index].push_back({now_, thread, flag.bit, coverage});
}

std::uint64_t ThreadOrder::block_at(Time time) const {
  if (time >= resumed_at()) return running_->index;
  const auto after = std::ranges::upper_bound(turns_, time, {}, &Turn::from);
  return after == turns_.begin() ? after->block : std::prev(after)->block;
}

bool ThreadOrder::is_acquired(Time time, std::uint64_t block, std::uint32_t earlier_thread,
                              std::uint32_t thread, bool may_be_stale) const {
  Acquired acquired = acquired_by(thread);
  if (may_be_stale && block != running_->index) acquired.up_to = acquired.fenced_up_to;
  const auto found = publications_.find(block);
  if (acquired.up_to <= time || found == publications_.end()) return false;
  const std::vector<Publication>& all = found->second;
  const Scope scope = block == running_->index ? kBlock : kDevice;
  for (auto next = std::ranges::upper_bound(all, time, {}, &Publication::time);
       next != all.end() && next->time <= acquired.up_to; ++next) {
    if ((next->place & acquired.places) == 0) continue;
    const Coverage& coverage = next->coverage[scope];
    const bool same_warp = next->thread / kWarpSize == earlier_thread / kWarpSize;
    if (time < coverage.block || (same_warp && time < coverage.warp) ||
        (next->thread == earlier_thread && time < coverage.own)) {
      return true;
    }
  }
  return false;
}

bool ThreadOrder::is_ordered(Time time, std::uint32_t earlier_thread, std::uint32_t thread,
                             bool may_be_stale) const {
  if (time < grid_synced_at_) return true;
  const std::uint64_t block = block_at(time);
  if (block == running_->index) {
    const auto warp = static_cast<int>(thread / kWarpSize);
    const auto earlier_warp = static_cast<int>(earlier_thread / kWarpSize);
    if (earlier_thread == thread || time < running_->warp_syncs.known(warp, earlier_warp))
      return true;
    if (warp == earlier_warp &&
        time < running_->lane_syncs[warp].known(thread % kWarpSize, earlier_thread % kWarpSize)) {
      return true;
    }
  }
  return has_fences_ && is_acquired(time, block, earlier_thread, thread, may_be_stale);
}

}  // namespace cudalabs::sim
