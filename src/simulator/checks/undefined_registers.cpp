#include "checks/undefined_registers.h"

#include "machine/warp.h"

namespace cudalabs::sim {

const UndefinedRegisters::State* UndefinedRegisters::find(const Step& step, Register which) const {
  const auto frame = frames_.find(step.frame);
  if (frame == frames_.end()) return nullptr;
  const auto state = frame->second.find(which.offset);
  return state != frame->second.end() ? &state->second : nullptr;
}

LaneMask UndefinedRegisters::lanes(const Step& step, Register which) const {
  const State* state = find(step, which);
  return state != nullptr ? state->undefined : 0;
}

std::optional<Undefined> UndefinedRegisters::get(const Step& step, Register which, int lane) const {
  const State* state = find(step, which);
  if (state == nullptr || !has_lane(state->undefined, lane)) return std::nullopt;
  return Undefined{state->origins[lane], has_lane(state->computed, lane)};
}

void UndefinedRegisters::set(const Step& step, Register which, int lane,
                             std::optional<Undefined> value) {
  if (!value && find(step, which) == nullptr) return;
  State& state = frames_[step.frame][which.offset];
  state.undefined &= ~lane_bit(lane);
  state.computed &= ~lane_bit(lane);
  if (!value) return;
  state.undefined |= lane_bit(lane);
  if (value->is_computed) state.computed |= lane_bit(lane);
  state.origins[lane] = value->origin;
  step.warp->traced = true;
}

void UndefinedRegisters::start_detour(const Step& step, Register condition, LaneMask lanes,
                                      const Op& end) {
  Detours& detours = detours_[step.frame];
  detours.state.undefined |= lanes;
  for (const int lane : EachLane(lanes)) {
    detours.state.origins[lane] = find(step, condition)->origins[lane];
    detours.ends[lane] = &end;
  }
}

void UndefinedRegisters::end_detours_at(const Op& op, const Step& step, LaneMask arriving) {
  for (const int lane : EachLane(lanes_in_detour(step) & arriving)) {
    Detours& detours = detours_.at(step.frame);
    if (detours.ends[lane] == &op) detours.state.undefined &= ~lane_bit(lane);
  }
}

LaneMask UndefinedRegisters::lanes_in_detour(const Step& step) const {
  const auto found = detours_.find(step.frame);
  return found != detours_.end() ? found->second.state.undefined : 0;
}

// The lanes in which the result is undefined if this input is.
LaneMask UndefinedRegisters::lanes_spoiled_by(const Op& op, const Step& step, int input) const {
  switch (op.dataflow) {
    case Dataflow::Compute:
    case Dataflow::Copy: return kAllLanes;
    case Dataflow::Select:
      if (input == 2) return kAllLanes;
      return input == 0 ? step.predicate(op.in[2]) : ~step.predicate(op.in[2]);
    case Dataflow::And: return lanes(step, op.in[1 - input]) | step.predicate(op.in[1 - input]);
    case Dataflow::Or: return lanes(step, op.in[1 - input]) | ~step.predicate(op.in[1 - input]);
    case Dataflow::Merge: {
      LaneMask all_undefined = kAllLanes;
      for (const Register& other : op.inputs()) {
        if (!other.is_constant) all_undefined &= lanes(step, other);
      }
      return all_undefined;
    }
    default: return 0;
  }
}

// An undefined element of a factor spoils one row or column of sums, which may well be dropped.
void UndefinedRegisters::propagate_product(const MatrixProduct& product, const Step& step) {
  const auto spoiled_lines = [&](const Fragment& factor) {
    Row<std::optional<Undefined>> lines;
    for (int i = 0; i < factor.register_count(); ++i) {
      for (const int lane : EachLane(lanes(step, factor.registers[i]))) {
        lines[factor.place_of(lane, i * factor.run).line] = get(step, factor.registers[i], lane);
      }
    }
    return lines;
  };
  const auto rows = spoiled_lines(product.left);
  const auto columns = spoiled_lines(product.right);
  const Fragment& result = product.result;
  for (int i = 0; i < result.register_count(); ++i) {
    const int index = i * result.elements_in_register();
    const Register addend = product.addend.registers[index / product.addend.elements_in_register()];
    for (const int lane : EachLane(step.lanes)) {
      const Fragment::Place place = result.place_of(lane, index);
      std::optional<Undefined> value = get(step, addend, lane);
      if (!value) value = rows[place.line] ? rows[place.line] : columns[place.depth];
      if (value) value->is_computed = true;
      set(step, result.registers[i], lane, value);
    }
  }
}

void UndefinedRegisters::propagate_transposition(const Op& op, const Step& step) {
  Row<std::optional<Undefined>> results;
  for (const int lane : EachLane(step.lanes)) {
    const int source = first_source_in_transposition(lane);
    if (get(step, op.in[0], source + 4)) results[lane] = get(step, op.in[0], source);
  }
  for (const int lane : EachLane(step.lanes)) {
    set(step, op.out[0], lane, results[lane]);
  }
}

void UndefinedRegisters::propagate(const Op& op, const Step& step) {
  if (op.dataflow == Dataflow::Product)
    propagate_product(step.frame->routine->products[op.target], step);
  if (op.dataflow == Dataflow::Transpose) {
    propagate_transposition(op, step);
    return;
  }
  if (op.out_count == 0 || op.dataflow == Dataflow::Shuffle) return;
  State result{};
  if (const LaneMask in_detour = lanes_in_detour(step) & step.lanes; in_detour != 0) {
    result = {in_detour, in_detour, detours_.at(step.frame).state.origins};
  }
  for (int i = 0; i < op.in_count; ++i) {
    const State* input = find(step, op.in[i]);
    if (input == nullptr) continue;
    const LaneMask spoiled = input->undefined & step.lanes & lanes_spoiled_by(op, step, i);
    for (const int lane : EachLane(spoiled & ~result.undefined)) {
      result.origins[lane] = input->origins[lane];
    }
    result.undefined |= spoiled;
    result.computed |= op.dataflow == Dataflow::Compute ? spoiled : spoiled & input->computed;
  }

  for (const Register& output : op.outputs()) {
    if (result.undefined == 0 && find(step, output) == nullptr) continue;
    State& state = frames_[step.frame][output.offset];
    state.undefined = (state.undefined & ~step.lanes) | result.undefined;
    state.computed = (state.computed & ~step.lanes) | result.computed;
    for (const int lane : EachLane(result.undefined)) {
      state.origins[lane] = result.origins[lane];
    }
  }
}

}  // namespace cudalabs::sim
