#include "machine/instructions/decoder.h"

#include <algorithm>
#include <array>

#include "machine/instructions/host_rounding.h"
#include "machine/instructions/lanewise.h"
#include "machine/instructions/op_classes.h"
#include "machine/instructions/special_registers.h"
#include "ptx/operand_parser.h"
#include "ptx/variable_parser.h"
#include "report/text.h"
#include "report/unsupported.h"

namespace cudalabs::sim {
namespace {

using Form = ptx::Operand::Form;

constexpr std::uint32_t kEachLaneCost = 30;

template <typename Bits>
Bits flip_signs(Bits value, Bits signs) {
  return value ^ signs;
}

void read_local_address(const Op& op, Step& step) {
  step.fill(op.out[0], kLocalWindow.begin + step.frame->depth * kLocalStride + op.memory.offset);
}

std::span<const Opcode> arithmetic_family(const ptx::Instruction& instruction) {
  for (const std::string& modifier : instruction.modifiers) {
    if (const auto type = ptx::parse_type(modifier); type && ptx::is_float(*type)) {
      return ptx::is_half(*type) ? half_opcodes() : float_opcodes();
    }
  }
  return integer_opcodes();
}

const Opcode* find_opcode(const ptx::Instruction& instruction) {
  for (const std::span<const Opcode> family :
       {load_store_opcodes(), move_opcodes(), arithmetic_family(instruction), bit_opcodes(),
        comparison_opcodes(), conversion_opcodes(), control_opcodes(), atomic_opcodes(),
        warp_opcodes(), video_opcodes(), tensor_opcodes(), async_opcodes(), texture_opcodes(),
        surface_opcodes()}) {
    const auto found = std::ranges::find(family, instruction.opcode, &Opcode::name);
    if (found != family.end()) return &*found;
  }
  return nullptr;
}

std::string_view feature_of(const ptx::Instruction& instruction) {
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, instruction.opcode) != names.end();
  };
  if (is_one_of({"tex", "tld4", "txq"})) return "this way of reading a texture";
  if (is_one_of({"suld", "sust", "sured", "suq"})) return "surfaces";
  const auto has = [&](std::string_view modifier) {
    return std::ranges::count(instruction.modifiers, modifier) != 0;
  };
  if (is_one_of({"wgmma", "setmaxnreg"})) return "Hopper's warp-group matrix products";
  if (is_one_of({"tensormap"}) || has("tensor")) return "Hopper's tensor memory accelerator, TMA";
  if (is_one_of({"mapa", "getctarank"}) || has("cluster")) return "thread block clusters";
  if (is_one_of({"wmma", "mma"})) return "this form of matrix product";
  return "";
}

}  // namespace

void run_lane_by_lane(const Op& op, Step& step) {
  const HostRounding rounding(op.rounding);
  LaneValues values;
  for (const int lane : EachLane(step.lanes)) {
    for (int i = 0; i < op.in_count; ++i) {
      values.in[i] = step.bits(op.in[i], lane);
    }
    op.run_lane(op, values);
    for (int i = 0; i < op.out_count; ++i) {
      step.set_bits(op.out[i], lane, values.out[i]);
    }
  }
}

Decoder::Decoder(RoutineBuilder& builder, const ptx::Instruction& instruction)
    : builder_(builder),
      instruction_(instruction),
      modifiers_(instruction.modifiers.begin(), instruction.modifiers.end()) {}

Op Decoder::decode() {
  const Opcode* known = find_opcode(instruction_);
  if (known == nullptr) unsupported();
  known->decode(*this);
  if (!modifiers_.empty() || (op.flow == Flow::Next && op.run == nullptr)) unsupported();
  apply_guard(op);
  op.op_class = class_of(opcode(), op);
  return op;
}

void Decoder::apply_guard(Op& to) {
  if (!instruction_.guard) return;
  to.guarded = true;
  to.guard_negated = instruction_.guard->negated;
  to.guard = input_register({.name = instruction_.guard->name}, Type::Pred);
}

void Decoder::unsupported() const {
  std::string name = "the PTX instruction " + opcode();
  for (const std::string& modifier : instruction_.modifiers) {
    name += "." + modifier;
  }
  const std::string_view feature = feature_of(instruction_);
  throw Unsupported(feature.empty() ? name : text(feature, " (", name, ")"));
}

const ptx::Operand& Decoder::operand(std::size_t index) const {
  if (index >= operand_count()) unsupported();
  return instruction_.operands[index];
}

bool Decoder::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::optional<std::uint32_t> Decoder::take_one_of(
    std::initializer_list<std::string_view> modifiers) {
  std::uint32_t index = 0;
  for (const std::string_view modifier : modifiers) {
    if (take(modifier)) return index;
    ++index;
  }
  return std::nullopt;
}

std::uint32_t Decoder::require_one_of(std::initializer_list<std::string_view> modifiers) {
  const auto index = take_one_of(modifiers);
  if (!index) unsupported();
  return *index;
}

void Decoder::ignore_starting_with(std::string_view prefix) {
  std::erase_if(modifiers_,
                [&](std::string_view modifier) { return modifier.starts_with(prefix); });
}

std::optional<Space> Decoder::take_space() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto space = ptx::parse_space(modifier)) {
      take(modifier);
      return space;
    }
  }
  return std::nullopt;
}

Type Decoder::take_type() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto type = ptx::parse_type(modifier)) {
      take(modifier);
      return *type;
    }
  }
  unsupported();
}

void Decoder::take_float_modifiers() {
  op.rounding = static_cast<Rounding>(take_one_of({"rn", "rz", "rm", "rp"}).value_or(0));
  op.flushes_subnormals = take("ftz");
  op.saturates = take("sat");
}

Register Decoder::checked(Register found, Type type, bool may_be_wider) const {
  const std::uint8_t wanted = lane_bytes_of(type);
  const bool is_wider = wanted != 0 && found.lane_bytes > wanted;
  if (found.lane_bytes != wanted && !(may_be_wider && is_wider)) unsupported();
  return found;
}

void Decoder::add_output(const ptx::Operand& from, Type type, bool may_be_wider) {
  if (from.form != Form::Name) unsupported();
  const auto found = from.name == "_" ? builder_.temporary(lane_bytes_of(type))
                                      : builder_.find_register(from.name);
  if (!found) unsupported();
  add_output(checked(*found, type, may_be_wider));
}

void Decoder::add_input(const ptx::Operand& from, Type type, bool may_be_wider) {
  const Register input = checked(value_of(from, type), type, may_be_wider);
  add_input(from.negated ? negation_of(input, type) : input);
}

Register Decoder::negation_of(Register value, Type type) {
  Op negate = {.run = invert_predicate, .in = {value}, .out_count = 1, .in_count = 1};
  if (ptx::is_float(type)) {
    const std::uint64_t sign = std::uint64_t{1} << (ptx::element_bits(type) - 1);
    const std::uint64_t signs = ptx::is_pair(type) ? sign | sign << ptx::element_bits(type) : sign;
    negate.in[negate.in_count++] = builder_.constant(signs, value.lane_bytes);
    negate.run = value.lane_bytes == 4 ? lanewise<flip_signs<std::uint32_t>>
                                       : lanewise<flip_signs<std::uint64_t>>;
  } else if (type != Type::Pred) {
    unsupported();
  }
  negate.out[0] = builder_.temporary(value.lane_bytes);
  builder_.emit_helper(negate);
  return negate.out[0];
}

void Decoder::add_output(Register output) {
  if (op.out_count == op.out.size()) unsupported();
  op.out[op.out_count++] = output;
}

void Decoder::add_input(Register input) {
  if (op.in_count == op.in.size()) unsupported();
  op.in[op.in_count++] = input;
}

void Decoder::set_operands(Type result, std::initializer_list<Type> inputs) {
  if (operand_count() != 1 + inputs.size()) unsupported();
  add_output(operand(0), result);
  std::size_t index = 1;
  for (const Type type : inputs) {
    add_input(operand(index++), type);
  }
}

Register Decoder::value_of(const ptx::Operand& from, Type type) {
  const std::uint8_t lane_bytes = lane_bytes_of(type);
  if (from.form == Form::Integer || from.form == Form::Float32 || from.form == Form::Float64) {
    return builder_.constant(ptx::literal_bits(from, type), lane_bytes);
  }
  if (from.form != Form::Name) unsupported();
  if (const auto found = builder_.find_register(from.name)) {
    if (from.value != 0) unsupported();
    return *found;
  }
  if (const auto place = builder_.find_place(from.name)) {
    return address_of(*place, from.value, lane_bytes);
  }
  if (from.name == "WARP_SZ") return builder_.constant(kWarpSize, lane_bytes);

  Op read = read_special_register(from.name);
  read.out[0] = builder_.temporary(lane_bytes);
  builder_.emit_helper(read);
  return read.out[0];
}

Register Decoder::address_of(const Place& place, std::uint64_t offset, std::uint8_t lane_bytes) {
  offset += place.value;
  if (place.kind == Place::Kind::Fixed)
    return builder_.constant(offset, lane_bytes, place.dynamic_shared_name);
  if (place.kind == Place::Kind::KernelParameter) {
    return builder_.constant(builder_.program().program().parameter_address + offset, lane_bytes);
  }
  if (lane_bytes != sizeof(Address)) unsupported();
  offset += place.kind == Place::Kind::Local ? kLocalVariablesOffset : kLocalParametersOffset;
  const Register address = builder_.temporary(lane_bytes);
  builder_.emit_helper(
      {.run = read_local_address, .out = {address}, .out_count = 1, .memory = {.offset = offset}});
  return address;
}

void Decoder::add_address(const ptx::Operand& from) {
  if (from.form != Form::Address) unsupported();
  op.memory.offset = from.value;
  if (from.name.empty()) {
    add_input(builder_.constant(0, sizeof(Address)));
    return;
  }
  const auto place =
      builder_.find_register(from.name) ? std::nullopt : builder_.find_place(from.name);
  if (place && place->is_shared) op.memory.space = Space::Shared;
  const Register address = value_of({.name = from.name}, Type::B64);
  add_input(checked(address, op.memory.space == Space::Shared ? Type::B32 : Type::B64, true));
}

void Decoder::run_each_lane(LaneHandler handler) {
  op.run = run_lane_by_lane;
  op.run_lane = handler;
  op.cost = kEachLaneCost;
}

}  // namespace cudalabs::sim
