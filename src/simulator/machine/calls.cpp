#include "machine/calls.h"

#include "machine/barriers.h"
#include "machine/collectives.h"
#include "machine/grid.h"
#include "report/text.h"
#include "report/unsupported.h"

namespace cudalabs::sim {
namespace {

void pass(const Step& step, LaneMask lanes, const Frame& from, const std::vector<Slot>& sources,
          const Frame& to, const std::vector<Slot>& targets) {
  for (std::size_t i = 0; i < std::min(sources.size(), targets.size()); ++i) {
    const std::uint32_t bytes = std::min(sources[i].bytes, targets[i].bytes);
    for (const int lane : EachLane(lanes)) {
      const std::byte* source = from.private_memory(lane) + sources[i].offset;
      std::byte* target = to.private_memory(lane) + targets[i].offset;
      std::memcpy(target, source, bytes);
      if (step.warp->traced) step.grid->announce(&Observer::private_copied, target, source, bytes);
    }
  }
}

void leave(Step& step, Frame& frame) {
  if (step.grid->frames().leave(frame, step.lanes) && step.warp->traced) {
    step.grid->announce(&Observer::frame_ended, frame);
  }
}

void stop_at_bad_call(const Op& op, Step& step, int lane, Problem problem, Address address) {
  const BadAccess bad{.op = op, .step = step, .lane = lane, .problem = problem, .address = address};
  step.grid->announce(&Observer::bad_access, bad);
  step.grid->stop(Fault::IllegalAddress);
}

// The driver makes the stack as large as ptxas says, so only recursion can outgrow it.
bool overflows_stack(const Grid& grid, const Frame& caller, const Routine& callee) {
  if (caller.stack_bytes + callee.stack_frame_bytes <= grid.device().stack_limit) return false;
  for (const Frame* frame = &caller; frame != nullptr; frame = frame->caller) {
    if (frame->routine == &callee) return true;
  }
  return false;
}

}  // namespace

void call(const Op& op, Step& step, const Strand& strand) {
  Frame& caller = *strand.frame;
  const CallSite& site = caller.routine->calls[op.target];
  const auto callee_of = [&](int lane) {
    return site.callee != 0 ? site.callee : step.get<Address>(op.in[0], lane);
  };
  for (LaneMask remaining = step.lanes; remaining != 0;) {
    const int lane = first_lane(remaining);
    const Address address = callee_of(lane);
    const auto found = step.grid->program().routine_at.find(address);
    if (found == step.grid->program().routine_at.end()) {
      stop_at_bad_call(op, step, lane, Problem::NotAFunction, address);
      return;
    }
    const Routine& routine = *found->second;
    const bool overflows = overflows_stack(*step.grid, caller, routine);
    if (overflows || caller.depth + 1 == kMaxCallDepth) {
      if (!overflows && routine.stack_frame_bytes != 0) {
        throw Unsupported(text("calls that are ", kMaxCallDepth, " deep"),
                          caller.user_site(op).line);
      }
      stop_at_bad_call(op, step, lane, Problem::StackOverflow, address);
      return;
    }
    const LaneMask same = remaining & lanes_where([&](int l) { return callee_of(l) == address; });
    Frame& callee = step.grid->frames().enter(routine, &caller, &op, same);
    pass(step, same, caller, site.arguments, callee, routine.parameters);
    step.warp->strands.push_back({&callee, routine.ops.data(), same});
    remaining &= ~same;
  }
}

void return_from_call(const Op& op, Step& step, const Strand& strand) {
  Frame& callee = *strand.frame;
  if (callee.caller == nullptr) {
    exit_threads(op, step, strand);
    return;
  }
  Frame& caller = *callee.caller;
  const CallSite& site = caller.routine->calls[callee.call->target];
  pass(step, step.lanes, callee, callee.routine->results, caller, site.results);
  step.warp->strands.push_back({&caller, callee.call + 1, step.lanes});
  leave(step, callee);
}

void exit_threads(const Op& op, Step& step, const Strand& strand) {
  if (op.run != nullptr) op.run(op, step);  // a failed assertion or a trap
  Warp& warp = *step.warp;
  warp.live &= ~step.lanes;
  warp.block->live_threads -= lane_count(step.lanes);
  step.grid->announce(&Observer::threads_exited, warp, strand);
  for (Frame* frame = strand.frame; frame != nullptr; frame = frame->caller) {
    leave(step, *frame);
  }
  // Nothing waits for a thread that has exited.
  if (!warp.strands.empty()) complete_collectives(*step.grid, warp);
  release_complete_barriers(*step.grid, *warp.block);
}

}  // namespace cudalabs::sim
