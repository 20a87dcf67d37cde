#include "machine/frame.h"

#include <algorithm>

#include "machine/buffer.h"
#include "machine/step.h"

namespace cudalabs::sim {

Frame::Frame(const Routine& of) : routine(&of), unwritten(of.watched_registers) {
  const std::size_t bytes = of.register_bytes + std::size_t{of.private_bytes} * kWarpSize;
  storage_ = std::make_unique<CacheLine[]>(bytes / sizeof(CacheLine) + 1);
  Step step{.registers = registers(), .lanes = kAllLanes};
  for (const Constant& constant : of.constants) {
    step.fill(constant.place, constant.bits);
  }
  for (const auto& [values, place] : of.lane_constants) {
    std::memcpy(registers() + place.offset, values.data(), sizeof values);
  }
}

Frame& FramePool::take(const Routine& routine) {
  std::vector<Frame*>& idle = idle_[routine.index];
  if (idle.empty()) return *frames_.emplace_back(std::make_unique<Frame>(routine));
  Frame& frame = *idle.back();
  idle.pop_back();
  return frame;
}

Frame& FramePool::enter(const Routine& routine, Frame* caller, const Op* call, LaneMask lanes) {
  Frame* frame = nullptr;
  if (caller != nullptr) {
    const auto same = std::ranges::find_if(caller->callees, [&](const Frame* callee) {
      return callee->call == call && callee->routine == &routine;
    });
    if (same != caller->callees.end()) frame = *same;
  }
  if (frame == nullptr) {
    frame = &take(routine);
    frame->caller = caller;
    frame->call = call;
    frame->depth = caller != nullptr ? caller->depth + 1 : 0;
    frame->stack_bytes = caller != nullptr ? caller->stack_bytes + routine.stack_frame_bytes : 0;
    frame->user_call = caller != nullptr ? &caller->user_op(*call) : nullptr;
    frame->called_by_library = caller != nullptr && caller->in_library(*call);
    if (caller != nullptr) caller->callees.push_back(frame);
  }
  frame->lanes |= lanes;
  for (LaneMask& unwritten : frame->unwritten) {
    unwritten |= lanes;
  }
  if (routine.local_bytes != 0) {
    for (const int lane : EachLane(lanes)) {
      fill_with_poison(frame->private_memory(lane), routine.local_bytes);
    }
  }
  return *frame;
}

bool FramePool::leave(Frame& frame, LaneMask lanes) {
  frame.lanes &= ~lanes;
  if (frame.lanes != 0) return false;
  if (frame.caller != nullptr) std::erase(frame.caller->callees, &frame);
  idle_[frame.routine->index].push_back(&frame);
  return true;
}

}  // namespace cudalabs::sim
