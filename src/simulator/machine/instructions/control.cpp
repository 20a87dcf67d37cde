// Branches, calls and the end of a thread.
#include <array>

#include "machine/grid.h"
#include "machine/instructions/decoder.h"
#include "machine/instructions/system_calls.h"
#include "report/text.h"
#include "report/unsupported.h"

namespace cudalabs::sim {
namespace {

void decode_branch(Decoder& decoder) {
  decoder.take("uni");
  decoder.op.flow = Flow::Branch;
  decoder.op.target = decoder.builder().label(decoder.operand(0).name);
}

void decode_switch(Decoder& decoder) {
  decoder.take("idx");
  decoder.take("uni");
  decoder.op.flow = Flow::Switch;
  decoder.op.cost = 10;
  decoder.add_input(decoder.operand(0), Type::U32);
  decoder.op.target = decoder.builder().switch_table(decoder.operand(1).name);
}

// Takes the operand at `next` if it is a list of parameters.
std::vector<Slot> take_parameters(Decoder& decoder, std::size_t& next) {
  std::vector<Slot> slots;
  if (next == decoder.operand_count() || decoder.operand(next).form != ptx::Operand::Form::List)
    return slots;
  for (const ptx::Operand& element : decoder.operand(next++).elements) {
    const std::optional<Place> place = decoder.builder().find_place(element.name);
    if (!place || place->kind != Place::Kind::Parameter) decoder.unsupported();
    slots.push_back({static_cast<std::uint32_t>(place->value), place->bytes});
  }
  return slots;
}

[[noreturn]] void refuse_call(const std::string& callee) {
  if (callee.find("cuda") != std::string::npos) {
    throw Unsupported(text("this part of the device runtime (", function_name(callee), ")"));
  }
  throw Unsupported(text("a call to ", function_name(callee), ", which no file defines"));
}

void decode_call(Decoder& decoder) {
  Op& op = decoder.op;
  RoutineBuilder& builder = decoder.builder();
  decoder.take("uni");
  std::size_t next = 0;
  CallSite site;
  site.results = take_parameters(decoder, next);
  const ptx::Operand& callee = decoder.operand(next++);
  site.arguments = take_parameters(decoder, next);

  op.flow = Flow::Call;
  op.cost = 50;
  if (builder.find_register(callee.name)) {
    decoder.add_input(callee, Type::U64);
    builder.program().include_pointer_targets();
  } else {
    site.callee = builder.include_function(callee.name);
    if (site.callee == 0 && !decode_system_call(callee.name, site, op)) refuse_call(callee.name);
    if (op.run == call_device_runtime) builder.program().note_device_runtime_call();
  }
  op.target = static_cast<std::uint32_t>(builder.routine().calls.size());
  builder.routine().calls.push_back(std::move(site));
}

void decode_return(Decoder& decoder) {
  decoder.take("uni");
  decoder.op.flow = Flow::Return;
}

void decode_exit(Decoder& decoder) { decoder.op.flow = Flow::Exit; }

void trap(const Op& op, Step& step) {
  step.grid->announce(&Observer::trapped, op, step);
  step.grid->stop(Fault::Trap);
}

void decode_trap(Decoder& decoder) {
  decoder.op.flow = Flow::Exit;
  decoder.op.run = trap;
}

void sleep(const Op& /*op*/, Step& step) { step.warp->note_poll(true); }

void decode_sleep(Decoder& decoder) {
  decoder.take_type();
  decoder.op.run = sleep;
}

constexpr auto kControlOpcodes = std::to_array<Opcode>({
    {"bra", decode_branch},
    {"brx", decode_switch},
    {"call", decode_call},
    {"ret", decode_return},
    {"exit", decode_exit},
    {"trap", decode_trap},
    {"brkpt", decode_trap},
    {"nanosleep", decode_sleep},
});

}  // namespace

std::span<const Opcode> control_opcodes() { return kControlOpcodes; }

}  // namespace cudalabs::sim
