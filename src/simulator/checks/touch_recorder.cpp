#include "checks/touch_recorder.h"

#include "checks/wording.h"

namespace cudalabs::sim {
namespace {

Use use_for(AccessKind kind) {
  if (kind == AccessKind::Atomic) return Use::Atomic;
  return kind == AccessKind::Load ? Use::Read : Use::Write;
}

}  // namespace

void TouchRecorder::accessed(const Access& access) {
  for (const int lane : EachLane(access.lanes())) {
    add(access.op, access.step, lane, access.buffer,
        static_cast<std::int64_t>(access.offset_of(lane)));
  }
}

void TouchRecorder::bad_access(const BadAccess& bad) {
  if (bad.problem != Problem::OutOfBounds || bad.buffer == nullptr) return;
  add(bad.op, bad.step, bad.lane, *bad.buffer, bad.offset);
}

void TouchRecorder::add(const Op& op, const Step& step, int lane, const Buffer& buffer,
                        std::int64_t offset) {
  if (buffer.kind == BufferKind::Internal || touches_.size() == kMostTouches) return;
  touches_.push_back({.use = use_for(op.memory.kind),
                      .block = step.warp->block->index,
                      .thread = step.warp->thread(lane),
                      .array = buffer.address,
                      .array_bytes = buffer.size,
                      .shared_name = buffer.is_shared() ? buffer_name(buffer) : "",
                      .offset = offset,
                      .bytes = op.memory.bytes});
}

}  // namespace cudalabs::sim
