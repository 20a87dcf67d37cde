#include "machine/barriers.h"

#include "machine/grid.h"

namespace cudalabs::sim {
namespace {

bool is_complete(const Barrier& barrier, const Block& block) {
  if (barrier.arrived >= block.live_threads) return true;
  if (barrier.expected == 0) return false;
  // A count is met in whole warps, so the lanes that a warp lacks count as having arrived.
  Row<LaneMask> arrived{};
  for (const Barrier::Arrival& arrival : barrier.arrivals) {
    arrived[arrival.warp->index] |= arrival.strand.lanes;
  }
  std::uint32_t threads = 0;
  for (const Warp& warp : block.warps) {
    const LaneMask lanes = arrived[warp.index];
    if (lanes != 0 && (warp.live & ~lanes) == 0) threads += kWarpSize;
  }
  return threads >= barrier.expected;
}

void write_reduction(const Barrier& barrier, const Strand& strand) {
  const Op& op = *strand.op;
  std::uint64_t result = barrier.votes;
  if ((op.mode & kBarrierAll) != 0) result = barrier.votes == barrier.arrived ? 1 : 0;
  Step{strand.frame->registers(), strand.lanes}.fill(op.out[0], result);
}

void release(Grid& grid, Block& block, Barrier& barrier) {
  grid.announce(&Observer::barrier_released, block, barrier);
  for (const Barrier::Arrival& arrival : barrier.arrivals) {
    if ((arrival.strand.op->mode & kBarrierNoWait) != 0) continue;
    for (Strand& strand : arrival.warp->strands) {
      if (strand.state != Strand::State::AtBarrier || strand.lanes != arrival.strand.lanes)
        continue;
      if (strand.op->out_count != 0) write_reduction(barrier, strand);
      ++strand.op;
      strand.state = Strand::State::Ready;
      strand.laps = {};
    }
  }
  barrier.arrivals.clear();
  barrier.arrived = 0;
  barrier.votes = 0;
  --block.barriers_in_use;
  ++block.releases;
}

}  // namespace

void arrive_at_barrier(const Op& op, Step& step, const Strand& strand) {
  Block& block = *step.warp->block;
  const int lane = first_lane(step.lanes);
  Barrier& barrier =
      block.barriers[step.get<std::uint32_t>(op.in[0], lane) % block.barriers.size()];
  if (barrier.arrivals.empty()) ++block.barriers_in_use;
  barrier.expected = step.get<std::uint32_t>(op.in[1], lane);
  barrier.arrived += lane_count(step.lanes);
  if (op.in_count > 2) barrier.votes += lane_count(step.predicate(op.in[2]) & step.lanes);
  barrier.arrivals.push_back({step.warp, strand});

  Strand& waiting = step.warp->strands.emplace_back(strand);
  if ((op.mode & kBarrierNoWait) != 0) {
    ++waiting.op;
  } else {
    waiting.state = Strand::State::AtBarrier;
  }
  if (is_complete(barrier, block)) release(*step.grid, block, barrier);
}

void release_complete_barriers(Grid& grid, Block& block) {
  if (block.barriers_in_use == 0) return;
  for (Barrier& barrier : block.barriers) {
    if (barrier.arrived != 0 && is_complete(barrier, block)) release(grid, block, barrier);
  }
}

void force_barriers(Grid& grid, Block& block) {
  for (Barrier& barrier : block.barriers) {
    if (barrier.arrived != 0) release(grid, block, barrier);
  }
}

}  // namespace cudalabs::sim
