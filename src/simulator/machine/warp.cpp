#include "machine/warp.h"

#include <algorithm>
#include <optional>

#include "machine/accumulators.h"
#include "machine/barriers.h"
#include "machine/calls.h"
#include "machine/collectives.h"
#include "machine/grid.h"

namespace cudalabs::sim {
namespace {

using State = Strand::State;

bool can_run(const Strand& strand) { return strand.state <= State::Yielded; }

// Lanes inside a call count as being at the call, and so are behind any that have passed it.
bool is_behind(const Strand& one, const Strand& other) {
  const Frame* frames[] = {one.frame, other.frame};
  const Op* ops[] = {one.op, other.op};
  while (frames[0] != frames[1]) {
    const int deeper = frames[0]->depth >= frames[1]->depth ? 0 : 1;
    ops[deeper] = frames[deeper]->call;
    frames[deeper] = frames[deeper]->caller;
  }
  if (ops[0] == ops[1]) return one.frame->depth < other.frame->depth;
  return ops[0]->rank < ops[1]->rank;
}

// Removes the ready strand that is furthest behind, merged with all others at the same op.
std::optional<Strand> take_next(Warp& warp) {
  const Strand* best = nullptr;
  for (const Strand& strand : warp.strands) {
    if (strand.state == State::Ready && (best == nullptr || is_behind(strand, *best)))
      best = &strand;
  }
  if (best == nullptr) return std::nullopt;
  Strand next = *best;
  std::erase_if(warp.strands, [&](const Strand& strand) {
    const bool joins = can_run(strand) && strand.op == next.op && strand.frame == next.frame;
    if (joins) next.lanes |= strand.lanes;
    return joins;
  });
  return next;
}

void add(Warp& warp, const Strand& strand, const Op* op, LaneMask lanes) {
  if (lanes == 0) return;
  warp.strands.push_back(
      {strand.frame, op, lanes, strand.state, strand.last_fork, strand.last_work});
}

// Every loop has a branch backwards, so this is where to watch for those that wait or never end.
// Returns whether the lanes may carry on.
bool go_round(const Op& branch, Step& step) {
  step.grid->checkpoint_if_due(branch, step);
  if (step.warp->patience > 0) return !step.grid->stopped();
  step.warp->patience = Warp::kPatience;
  return false;
}

void take_switch(const Op& op, Step& step, const Strand& strand) {
  const Routine& routine = *strand.frame->routine;
  const std::vector<std::uint32_t>& table = routine.switch_tables[op.target];
  Strand next = strand;
  if (!go_round(op, step)) next.state = State::Yielded;
  for (LaneMask remaining = step.lanes; remaining != 0;) {
    const auto choice = step.get<std::uint32_t>(op.in[0], first_lane(remaining));
    const LaneMask same = remaining & lanes_where([&](int lane) {
                            return step.get<std::uint32_t>(op.in[0], lane) == choice;
                          });
    if (choice >= table.size()) {
      step.grid->stop(Fault::IllegalAddress);
      return;
    }
    if (remaining == step.lanes && same != remaining) ++step.grid->state_of(op).divergences;
    add(*step.warp, next, &routine.ops[table[choice]], same);
    remaining &= ~same;
  }
}

// The ops after which the scheduler chooses again. `strand` holds the lanes that take part.
void leave_straight_line(const Op& op, Step& step, const Strand& strand) {
  switch (op.flow) {
    case Flow::Switch: take_switch(op, step, strand); break;
    case Flow::Call: call(op, step, strand); break;
    case Flow::Return: return_from_call(op, step, strand); break;
    case Flow::Exit: exit_threads(op, step, strand); break;
    case Flow::Barrier: arrive_at_barrier(op, step, strand); break;
    case Flow::Collective: arrive_at_collective(step, strand); break;
    case Flow::Next:
    case Flow::Branch: break;
  }
}

// Returns the op at which all the strand's lanes go on, or null if it has been put back.
const Op* take_branch(const Op& op, Step& step, Strand& strand) {
  if (op.guarded) strand.last_fork = &op;
  if (step.lanes == 0) return &op + 1;
  const Op* target = &strand.frame->routine->ops[op.target];
  const bool carries_on = target > &op || go_round(op, step);
  if (step.lanes != strand.lanes) {
    ++step.grid->state_of(op).divergences;
    add(*step.warp, strand, &op + 1, strand.lanes & ~step.lanes);
  }
  if (target <= &op)
    strand.laps = {target, &op, strand.laps.last == &op ? strand.laps.count + 1 : 1};
  if (carries_on && step.lanes == strand.lanes) return target;

  if (!carries_on) strand.state = State::Yielded;
  add(*step.warp, strand, target, step.lanes);
  return nullptr;
}

// The simulator's inner loop. Runs the strand until it parts, waits or might meet another.
void run_strand(Grid& grid, Warp& warp, Strand& strand) {
  Step step{strand.frame->registers(), 0, strand.frame, &warp, &grid};
  const bool is_alone = std::ranges::none_of(warp.strands, can_run);
  const Op* op = strand.op;
  do {
    step.lanes = strand.lanes;
    if (op->guarded) step.lanes &= step.predicate(op->guard) ^ (op->guard_negated ? kAllLanes : 0);
    grid.count(*op, step.lanes);
    if (warp.stepper != nullptr) warp.stepper->op_stepped(*op, step, strand.lanes);
    if (op->watch != nullptr) watch_accumulators(*op, step);
    if (warp.traced) grid.announce(&Observer::op_traced, *op, step, strand.lanes);

    if (op->flow == Flow::Next) {
      if (step.lanes != 0) op->run(*op, step);
      strand.last_work = op++;
    } else if (op->flow == Flow::Branch) {
      op = take_branch(*op, step, strand);
      if (op == nullptr) return;
    } else if (op->flow == Flow::Collective && run_collective_at_once(*op, step)) {
      strand.last_work = op++;
    } else {
      add(warp, strand, op + 1, strand.lanes & ~step.lanes);
      strand.op = op;
      strand.lanes = step.lanes;
      if (step.lanes != 0) leave_straight_line(*op, step, strand);
      return;
    }
  } while (is_alone || !op->joins);
  add(warp, strand, op, strand.lanes);
}

}  // namespace

Turn run_warp(Grid& grid, Warp& warp) {
  if (!warp.started) {
    // Starting late lets one warp after another use the same frame, which stays in the cache.
    warp.started = true;
    const Routine& kernel = grid.program().kernel();
    Frame& frame = grid.frames().enter(kernel, nullptr, nullptr, warp.live);
    warp.strands.push_back({&frame, kernel.ops.data(), warp.live});
  }
  while (!grid.stopped() && !warp.strands.empty()) {
    if (warp.strands.size() == 1) {  // the usual case, with nothing to choose
      if (warp.strands.back().state != State::Ready) break;
      Strand only = warp.strands.back();
      warp.strands.clear();
      run_strand(grid, warp, only);
      continue;
    }
    std::optional<Strand> next = take_next(warp);
    if (!next) break;
    run_strand(grid, warp, *next);
  }

  Turn turn = warp.live == 0 ? Turn::Finished : Turn::Blocked;
  for (Strand& strand : warp.strands) {
    if (strand.state != State::Yielded) continue;
    strand.state = State::Ready;
    turn = Turn::Yielded;
  }
  return turn;
}

}  // namespace cudalabs::sim
