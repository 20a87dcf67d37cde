#include "debugger/variables/stepper.h"

#include "machine/address_resolution.h"

namespace cudalabs::sim {
namespace {

void set_lanes(Row<std::int32_t>& row, LaneMask lanes, std::int32_t value) {
  if (lanes == kAllLanes) {
    row.fill(value);
    return;
  }
  for (const int lane : EachLane(lanes)) {
    row[lane] = value;
  }
}

void forget_value(Stepper::Call& call, const SourceVariable& variable, LaneMask lanes) {
  if (const auto found = call.map->registers.find(&variable); found != call.map->registers.end()) {
    call.assigned[found->second.number] &= ~lanes;
  } else if (variable.home == SourceVariable::Home::Local) {
    const std::uint64_t end =
        std::min(variable.number + variable.type->size(), call.written.size());
    for (std::uint64_t at = variable.number; at < end; ++at) {
      call.written[at] &= ~lanes;
    }
  }
}

}  // namespace

Stepper::Call& Stepper::call_of(const Frame& frame) {
  if (&frame == last_frame_) return *last_call_;
  Call& call = calls_[&frame];
  if (call.map == nullptr) {
    call.map = &maps_.of(*frame.routine);
    call.assigned.resize(call.map->registers.size());
    call.written.resize(frame.routine->local_bytes);
    call.lines.resize(call.map->scopes.size());
  }
  last_frame_ = &frame;
  last_call_ = &call;
  return call;
}

void Stepper::op_stepped(const Op& op, const Step& step, LaneMask arriving) {
  Call& call = call_of(*step.frame);
  const RoutineMap::Spot& spot = call.map->spot(op);
  if (spot.opens_scope) {
    open_scopes(call, op, arriving);
    settled_row_ = nullptr;
  }
  if (spot.line != 0) {
    position_ = {call.map, &op, step};
    Row<std::int32_t>& lines = call.lines[call.map->scopes[spot.scope].function];
    if (lines.data() != settled_row_ || spot.line != settled_line_ || arriving != settled_lanes_) {
      Stop stop = position_;
      stop.step.lanes = arriving & lanes_where([&](int lane) { return lines[lane] != spot.line; });
      set_lanes(lines, arriving, spot.line);
      settled_row_ = lines.data();
      settled_line_ = spot.line;
      settled_lanes_ = arriving;
      if (stop.step.lanes != 0) on_stop_(stop);
    }
  }
  if (spot.repeats_line) {
    set_lanes(call.lines[call.map->scopes[spot.scope].function], step.lanes, 0);
    settled_row_ = nullptr;
  }
  if (spot.assigned != Scope::kNone) call.assigned[spot.assigned] |= step.lanes;
  if (op.memory.kind == AccessKind::Store && op.in[0].lane_bytes == 8) note_local_store(op, step);
}

void Stepper::open_scopes(Call& call, const Op& op, LaneMask lanes) {
  const RoutineMap& map = *call.map;
  if (&op == map.routine.ops.data()) {  // the frame may have served another call
    for (std::vector<LaneMask>* masks : {&call.assigned, &call.written}) {
      for (LaneMask& mask : *masks) {
        mask &= ~lanes;
      }
    }
  }
  for (int at = map.spot(op).scope; at != Scope::kNone; at = map.scopes[at].parent) {
    const Scope& scope = map.scopes[at];
    if (map.first_op(scope) != &op) break;
    if (scope.function == at) set_lanes(call.lines[at], lanes, 0);
    for (const SourceVariable& variable : scope.variables) {
      // An inlined call gets its arguments just before its scope begins.
      if (!variable.is_parameter) forget_value(call, variable, lanes);
    }
  }
}

void Stepper::note_local_store(const Op& op, const Step& step) {
  Region region;
  for (const int lane : EachLane(step.lanes)) {
    const Address address = step.get<Address>(op.in[0], lane) + op.memory.offset;
    if (!kLocalWindow.contains(address)) continue;
    if (!region.holds(address, op.memory.bytes)) region = region_near(step, address);
    if (region.frame == nullptr || !region.holds(address, op.memory.bytes)) continue;
    std::vector<LaneMask>& written = call_of(*region.frame).written;
    const std::uint64_t first = region.private_offset + (address - region.begin);
    for (std::uint64_t at = first; at < std::min(first + op.memory.bytes, written.size()); ++at) {
      written[at] |= lane_bit(lane);
    }
  }
}

}  // namespace cudalabs::sim
