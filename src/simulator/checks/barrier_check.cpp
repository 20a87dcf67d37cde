#include "checks/barrier_check.h"

#include <functional>

#include "checks/wording.h"
#include "machine/control_flow.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

constexpr const char* kMoveTheBarrier =
    "All the threads of a block must reach the same __syncthreads(). Move it out of the branch or "
    "loop that only some of them take.";

const Site& site_of(const Strand& strand) { return strand.frame->user_site(*strand.op); }

// The compiler may copy a barrier, so two ops can be one and the same __syncthreads in the source.
bool are_at_same_barrier(const Strand& one, const Strand& other) {
  const Frame* frames[] = {one.frame, other.frame};
  const Op* ops[] = {one.op, other.op};
  while (ops[0] != nullptr && ops[1] != nullptr) {
    if (ops[0]->site->path != ops[1]->site->path) return false;
    for (const int i : {0, 1}) {
      ops[i] = frames[i]->call;
      frames[i] = frames[i]->caller;
    }
  }
  return ops[0] == ops[1];
}

// Whether threads have gone further round a loop than those that wait at a barrier inside it. One
// lap is no proof: the compiler may put an early return on either side of the branch back.
bool has_lapped(const Laps& laps, const Strand& waiting) {
  const bool holds_barrier =
      std::less{}(waiting.op, laps.last) && !std::less{}(waiting.op, laps.first);
  const std::uint32_t waiting_laps = waiting.laps.last == laps.last ? waiting.laps.count : 0;
  return holds_barrier && laps.count > waiting_laps + 1;
}

// Whether the statement of `work` starts after the barrier, but before the place to which `fork`
// jumps over it. The compiler has then merged it with a like statement before an early return.
bool is_merged_tail(const Routine& kernel, const Op& fork, const Op& barrier, const Op& work) {
  if (fork.flow != Flow::Branch || &fork > &barrier) return false;
  for (const Op* op = &barrier + 1; op < &kernel.ops[fork.target]; ++op) {
    if (op->site->line == work.site->line) return true;
  }
  return false;
}

std::string first_thread(const Grid& grid, const Warp& warp, LaneMask lanes) {
  return thread_name(grid, warp.block->index, warp.thread(first_lane(lanes)));
}

}  // namespace

void BarrierCheck::block_started(const Block& block) {
  if (block.slot >= exits_.size()) exits_.resize(block.slot + 1);
  exits_[block.slot].clear();
}

void BarrierCheck::threads_exited(const Warp& warp, const Strand& strand) {
  // Every return shares the kernel's last instruction. The branch that led there has the line.
  const Op& op = strand.last_fork != nullptr ? *strand.last_fork : *strand.op;
  const Op* last_work = strand.frame->caller == nullptr ? strand.last_work : nullptr;
  exits_[warp.block->slot].push_back(
      {&warp, strand.lanes, &strand.frame->user_site(op), &op, last_work, strand.laps});
}

void BarrierCheck::barrier_released(const Block& block, const Barrier& barrier) {
  // Threads that a failed assertion has ended are not a second mistake.
  if (barrier.expected != 0 || grid_.fault() == Fault::Assert) return;
  const Barrier::Arrival& first = barrier.arrivals.front();
  if ((first.strand.op->mode & kBarrierAligned) != 0) {
    for (const Barrier::Arrival& arrival : barrier.arrivals) {
      if (are_at_same_barrier(first.strand, arrival.strand)) continue;
      report_apart(first, arrival, "");
    }
  }
  if (!exits_[block.slot].empty()) report_early_exits(block, first);
}

void BarrierCheck::deadlocked(const Block& block) {
  std::vector<const Barrier::Arrival*> waiting;
  for (const Barrier& barrier : block.barriers) {
    if (!barrier.arrivals.empty()) waiting.push_back(&barrier.arrivals.front());
  }
  if (!waiting.empty()) report_apart(*waiting.front(), *waiting.back(), ", so both wait for ever");
}

void BarrierCheck::report_apart(const Barrier::Arrival& one, const Barrier::Arrival& other,
                                std::string_view outcome) {
  auto* entry = findings_.add(Kind::BarrierDivergence, site_of(other.strand), *other.warp,
                              other.strand.lanes, &site_of(one.strand));
  if (entry == nullptr) return;
  const std::string elsewhere = first_thread(grid_, *one.warp, one.strand.lanes);
  entry->finding.message =
      text(first_thread(grid_, *other.warp, other.strand.lanes), " waits at this barrier while ",
           elsewhere, " waits at another", outcome);
  entry->finding.notes.push_back({site_of(one.strand).line, elsewhere + " waits here"});
  entry->advice = kMoveTheBarrier;
}

// Threads that skip a barrier go on to code that follows it. Those that return early never do.
bool BarrierCheck::has_run_past(const Exit& exit, const Strand& waiting) {
  if (exit.last_work != nullptr && has_lapped(exit.laps, waiting)) return true;
  // The compiler may merge the last steps of an early return with the kernel's own.
  if (exit.last_work == nullptr || exit.last_work->site->line.approximate) return false;
  const Op* barrier = waiting.op;
  for (const Frame* frame = waiting.frame; frame->caller != nullptr; frame = frame->caller) {
    barrier = frame->call;
  }
  const Routine& kernel = grid_.program().kernel();
  if (is_merged_tail(kernel, *exit.last_fork, *barrier, *exit.last_work)) return false;
  const auto [known, is_new] = is_past_.try_emplace({barrier, exit.last_work});
  if (is_new) {
    known->second =
        leads_to(kernel, *barrier, *exit.last_work) && !leads_to(kernel, *exit.last_work, *barrier);
  }
  return known->second;
}

void BarrierCheck::report_skip(const Exit& exit, const Barrier::Arrival& waiting) {
  const Site& later = *exit.last_work->site;
  auto* entry = findings_.add(Kind::BarrierDivergence, site_of(waiting.strand), *exit.warp,
                              exit.lanes, &later);
  if (entry == nullptr) return;
  entry->finding.message = text(
      first_thread(grid_, *exit.warp, exit.lanes), " skips this barrier and runs past it, while ",
      first_thread(grid_, *waiting.warp, waiting.strand.lanes), " waits at it");
  if (later.line.line != 0) entry->finding.notes.push_back({later.line, "it goes on to here"});
  entry->advice = kMoveTheBarrier;
}

void BarrierCheck::report_early_exits(const Block& block, const Barrier::Arrival& waiting) {
  for (const Exit& exit : exits_[block.slot]) {
    if (waiting.strand.frame->in_library(*waiting.strand.op) && exit.site->in_library) continue;
    if (has_run_past(exit, waiting.strand)) {
      report_skip(exit, waiting);
      continue;
    }
    auto* entry =
        findings_.add(Kind::BarrierDivergence, site_of(waiting.strand), *exit.warp, exit.lanes);
    if (entry == nullptr) continue;
    entry->finding.severity = Severity::Warning;
    entry->finding.message =
        first_thread(grid_, *exit.warp, exit.lanes) + " ends without reaching this barrier";
    if (exit.site->line.line != 0)
      entry->finding.notes.push_back({exit.site->line, "it leaves from here"});
    entry->advice =
        "Current GPUs do not wait for a thread that has ended, but it skips its share of the work, "
        "such as filling a shared tile. Keep every thread until the last barrier, and guard the "
        "work instead.";
  }
  exits_[block.slot].clear();
}

}  // namespace cudalabs::sim
