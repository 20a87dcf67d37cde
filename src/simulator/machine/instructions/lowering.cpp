#include "machine/instructions/lowering.h"

#include "machine/grid.h"

namespace cudalabs::sim {
namespace {

void order_warp(const Op& /*op*/, Step& step) {
  step.grid->announce(&Observer::warp_synced, *step.warp, step.exchange->present);
}

}  // namespace

Lowering::Lowering(Decoder& decoder) : decoder_(decoder), builder_(decoder.builder()) {
  decoder.op.run = do_nothing;
}

ptx::Operand Lowering::temporary(Type type) {
  return {.name = builder_.give_name(builder_.temporary(lane_bytes_of(type)))};
}

ptx::Operand Lowering::for_each_lane(const std::function<int(int lane)>& value_of) {
  Row<std::uint32_t> values;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    values[lane] = value_of(lane);
  }
  return {.name = builder_.give_name(builder_.lane_constant(values))};
}

Op& Lowering::emit_guarded(const std::optional<Operand>& guard, std::string_view name,
                           std::vector<Operand> operands) {
  ptx::Instruction instruction = {.guard = guard, .operands = std::move(operands)};
  for (std::size_t dot = name.rfind('.'); dot != std::string_view::npos; dot = name.rfind('.')) {
    instruction.modifiers.emplace(instruction.modifiers.begin(), name.substr(dot + 1));
    name = name.substr(0, dot);
  }
  instruction.opcode = name;
  builder_.emit_helper(Decoder(builder_, instruction).decode());
  return builder_.routine().ops.back();
}

Op& Lowering::emit(std::string_view name, std::vector<Operand> operands) {
  return emit_guarded(decoder_.guard(), name, std::move(operands));
}

Op& Lowering::emit_if(const Operand& condition, std::string_view name,
                      std::vector<Operand> operands) {
  return emit_guarded(condition, name, std::move(operands));
}

Op& Lowering::emit(Op op, const std::vector<Operand>& outputs, const std::vector<Operand>& inputs) {
  const auto register_of = [&](const Operand& operand) {
    const std::optional<Register> found = builder_.find_register(operand.name);
    if (!found || found->lane_bytes == 0) decoder_.unsupported();
    return *found;
  };
  for (const Operand& output : outputs) {
    op.out.at(op.out_count++) = register_of(output);
  }
  for (const Operand& input : inputs) {
    op.in.at(op.in_count++) = register_of(input);
  }
  decoder_.apply_guard(op);
  builder_.emit_helper(op);
  return builder_.routine().ops.back();
}

ptx::Operand Lowering::compute(Type result, std::string_view name, std::vector<Operand> inputs) {
  Operand output = temporary(result);
  inputs.insert(inputs.begin(), output);
  emit(name, std::move(inputs));
  return output;
}

ptx::Operand Lowering::test(std::string_view name, std::vector<Operand> inputs) {
  Operand condition = temporary(Type::Pred);
  emit_guarded(std::nullopt, "mov.pred", {condition, number(0)});
  inputs.insert(inputs.begin(), condition);
  emit(name, std::move(inputs));
  return condition;
}

ptx::Operand Lowering::address_in(const Operand& brackets) {
  if (brackets.form != Operand::Form::Address) decoder_.unsupported();
  Operand base = {.name = brackets.name};
  const std::optional<Register> found = builder_.find_register(base.name);
  if (found && found->lane_bytes == 4) base = compute(Type::U64, "cvt.u64.u32", {base});
  if (found && brackets.value == 0) return base;
  return compute(Type::U64, "add.u64", {base, number(brackets.value)});
}

void Lowering::loop(const Operand& end, int step,
                    const std::function<void(const Operand&, const Operand&)>& body) {
  const Operand offset = compute(Type::U64, "mov.u64", {number(0)});
  const Operand wide_end = compute(Type::U64, "cvt.u64.u32", {end});
  const auto start = static_cast<std::uint32_t>(builder_.routine().ops.size());
  body(offset, test("setp.lt.u64", {offset, wide_end}));
  emit("add.u64", {offset, offset, number(step)});
  const Operand goes_on = test("setp.lt.u64", {offset, wide_end});
  builder_.emit_helper({.flow = Flow::Branch,
                        .guarded = true,
                        .guard = builder_.find_register(goes_on.name).value(),
                        .target = start});
}

void Lowering::gather_warp() {
  // Lanes meet only at ops of the same mode, and these must all be at one and the same op.
  const auto mode = static_cast<std::uint32_t>(builder_.routine().ops.size());
  emit({.run = order_warp,
        .flow = Flow::Collective,
        .in = {builder_.constant(kAllLanes, 4)},
        .in_count = 1,
        .needs_whole_warp = true,
        .mode = mode},
       {}, {});
}

}  // namespace cudalabs::sim
