#include "machine/collectives.h"

#include "machine/grid.h"

namespace cudalabs::sim {
namespace {

// Since Volta, lanes in different branches meet if they run the same kind of op with the same mask.
struct Meeting {
  const Op* op;
  LaneMask mask;
};

Step step_of(Grid& grid, Warp& warp, const Strand& strand) {
  return {strand.frame->registers(), strand.lanes, strand.frame, &warp, &grid};
}

LaneMask lanes_at(const Meeting& meeting, const Strand& strand) {
  if (strand.state != Strand::State::AtCollective || strand.op->run != meeting.op->run ||
      strand.op->mode != meeting.op->mode) {
    return 0;
  }
  const Step step{strand.frame->registers()};
  const Register masks = strand.op->in[0];
  return strand.lanes &
         lanes_where([&](int lane) { return step.get<LaneMask>(masks, lane) == meeting.mask; });
}

// Zero for the lanes that take no part.
Row<std::uint64_t> offered_values(const Op& op, const Step& step) {
  if (op.in_count < 2) return {};
  Row<std::uint64_t> values;
  if (op.in[1].lane_bytes == 4 && step.lanes == kAllLanes) {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      values[lane] = step.get<std::uint32_t>(op.in[1], lane);
    }
    return values;
  }
  for (int lane = 0; lane < kWarpSize; ++lane) {
    values[lane] = has_lane(step.lanes, lane) ? step.bits(op.in[1], lane) : 0;
  }
  return values;
}

void hold(Grid& grid, Warp& warp, const Meeting& meeting, LaneMask present) {
  // All offer their values before any takes its result, which may go to the same register.
  Exchange exchange{meeting.mask, present};
  for (const Strand& strand : warp.strands) {
    const LaneMask lanes = strand.lanes & present;
    if (lanes == 0 || strand.op->in_count < 2) continue;
    const Step step = step_of(grid, warp, strand);
    for (const int lane : EachLane(lanes)) {
      exchange.values[lane] = step.bits(strand.op->in[1], lane);
    }
  }
  const std::size_t count = warp.strands.size();
  for (std::size_t i = 0; i < count; ++i) {
    Strand part = warp.strands[i];
    part.lanes &= present;
    if (part.lanes == 0) continue;
    Step step = step_of(grid, warp, part);
    step.exchange = &exchange;
    grid.announce(&Observer::lanes_gathered, *part.op, step);
    part.op->run(*part.op, step);

    warp.strands[i].lanes &= ~present;
    ++part.op;
    part.state = Strand::State::Ready;
    warp.strands.push_back(part);
  }
  std::erase_if(warp.strands, [](const Strand& strand) { return strand.lanes == 0; });
}

bool hold_one(Grid& grid, Warp& warp, bool without_missing_lanes) {
  for (const Strand& strand : warp.strands) {
    if (strand.state != Strand::State::AtCollective) continue;
    const Step step{strand.frame->registers()};
    // The tiles of a cooperative group reach one op with a mask each.
    for (LaneMask remaining = strand.lanes; remaining != 0;) {
      const Meeting meeting{strand.op, step.get<LaneMask>(strand.op->in[0], first_lane(remaining))};
      LaneMask present = 0;
      for (const Strand& other : warp.strands) {
        present |= lanes_at(meeting, other);
      }
      if (without_missing_lanes || (meeting.mask & warp.live & ~present) == 0) {
        hold(grid, warp, meeting, present);
        return true;
      }
      remaining &= ~present;
    }
  }
  return false;
}

}  // namespace

bool run_collective_at_once(const Op& op, Step step) {
  const LaneMask agreeing =
      lanes_where([&](int lane) { return step.get<LaneMask>(op.in[0], lane) == step.lanes; });
  if (step.lanes == 0 || (step.lanes & ~agreeing) != 0) return false;

  Exchange exchange{step.lanes, step.lanes, offered_values(op, step)};
  step.exchange = &exchange;
  op.run(op, step);
  return true;
}

void arrive_at_collective(Step& step, Strand strand) {
  strand.state = Strand::State::AtCollective;
  step.warp->strands.push_back(strand);
  complete_collectives(*step.grid, *step.warp);
}

void complete_collectives(Grid& grid, Warp& warp) {
  while (hold_one(grid, warp, false)) {
  }
}

bool force_collective(Grid& grid, Warp& warp) { return hold_one(grid, warp, true); }

}  // namespace cudalabs::sim
