// Moves between registers, and conversions between the addresses of state spaces.
#include <array>

#include "machine/instructions/decoder.h"
#include "machine/instructions/lanewise.h"
#include "machine/instructions/numbers.h"
#include "machine/instructions/special_registers.h"

namespace cudalabs::sim {
namespace {

using Form = ptx::Operand::Form;

template <typename T>
T same(T value) {
  return value;
}

void move_predicate(const Op& op, Step& step) {
  step.set_predicate(op.out[0], step.predicate(op.in[0]));
}

Handler move_of(Type type) {
  if (type == Type::Pred) return move_predicate;
  return lane_bytes_of(type) == 4 ? lanewise<same<std::uint32_t>> : lanewise<same<std::uint64_t>>;
}

void pack(const Op& op, LaneValues& lane) {
  const int bits = ptx::bits_of(op.type) / op.in_count;
  lane.out[0] = 0;
  for (int i = 0; i < op.in_count; ++i) {
    lane.out[0] |= (lane.in[i] & low_bits(bits)) << (bits * i);
  }
}

void unpack(const Op& op, LaneValues& lane) {
  const int bits = ptx::bits_of(op.type) / op.out_count;
  for (int i = 0; i < op.out_count; ++i) {
    lane.out[i] = lane.in[0] >> (bits * i) & low_bits(bits);
  }
}

// Two halves are the usual case, and run on all lanes at once.
std::uint32_t join_halves(std::uint16_t low, std::uint16_t high) {
  return low | std::uint32_t{high} << 16;
}

std::uint64_t join_words(std::uint32_t low, std::uint32_t high) {
  return low | std::uint64_t{high} << 32;
}

template <typename Whole>
void split_in_two(const Op& op, Step& step) {
  constexpr int kBits = 4 * sizeof(Whole);
  Row<std::uint32_t> low;
  Row<std::uint32_t> high;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const auto whole = step.get<Whole>(op.in[0], lane);
    low[lane] = whole & low_bits(kBits);
    high[lane] = whole >> kBits;
  }
  step.set_row(op.out[0], low, step.lanes);
  step.set_row(op.out[1], high, step.lanes);
}

void use_move_of_two(Op& op) {
  const int bytes = ptx::bytes_of(op.type);
  if (bytes < 4 || op.in_count + op.out_count != 3) return;
  if (op.in_count == 2) {
    op.run = bytes == 4 ? lanewise<join_halves> : lanewise<join_words>;
  } else {
    op.run = bytes == 4 ? split_in_two<std::uint32_t> : split_in_two<std::uint64_t>;
  }
  op.cost = 1;
}

void decode_move(Decoder& decoder) {
  Op& op = decoder.op;
  const Type type = decoder.take_type();
  const ptx::Operand& to = decoder.operand(0);
  const ptx::Operand& from = decoder.operand(1);
  const bool is_special = from.name.starts_with('%') &&
                          !decoder.builder().find_register(from.name) &&
                          !decoder.builder().find_place(from.name);
  if (is_special) {
    op = read_special_register(from.name);
    op.out_count = 0;
    decoder.add_output(to, type);
    return;
  }

  op.type = type;
  op.dataflow = Dataflow::Copy;
  if (from.form == Form::Vector && from.elements.size() > 1) {
    decoder.add_output(to, type);
    for (const ptx::Operand& element : from.elements) {
      decoder.add_input(element, Type::B32);
    }
    decoder.run_each_lane(pack);
    op.dataflow = Dataflow::Merge;
  } else if (to.form == Form::Vector && to.elements.size() > 1) {
    for (const ptx::Operand& element : to.elements) {
      decoder.add_output(element, Type::B32);
    }
    decoder.add_input(from, type);
    decoder.run_each_lane(unpack);
  } else {
    decoder.set_operands(type, {type});
    op.run = move_of(type);
  }
  use_move_of_two(op);
}

Address shared_to_generic(Address address) {
  return kSharedWindow.begin + static_cast<std::uint32_t>(address);
}
Address generic_to_shared(Address address) { return static_cast<std::uint32_t>(address); }

// In every space but shared memory, an address is already generic.
void decode_convert_address(Decoder& decoder) {
  const bool to_space = decoder.take("to");
  const bool is_shared = decoder.take_space() == Space::Shared;
  if (ptx::bytes_of(decoder.take_type()) != sizeof(Address)) decoder.unsupported();
  decoder.set_operands(Type::U64, {Type::U64});
  decoder.op.dataflow = Dataflow::Copy;
  decoder.op.run = move_of(Type::U64);
  if (is_shared)
    decoder.op.run = to_space ? lanewise<generic_to_shared> : lanewise<shared_to_generic>;
}

void is_in_space(const Op& op, LaneValues& lane) {
  Space space = Space::Global;
  if (kSharedWindow.contains(lane.in[0])) space = Space::Shared;
  if (kLocalWindow.contains(lane.in[0])) space = Space::Local;
  lane.out[0] = space == op.memory.space ? 1 : 0;
}

void decode_is_in_space(Decoder& decoder) {
  const std::optional<Space> space = decoder.take_space();
  // Constants and parameters share the window of global memory, and so cannot be told from it.
  if (space != Space::Global && space != Space::Shared && space != Space::Local)
    decoder.unsupported();
  decoder.op.memory.space = *space;
  decoder.set_operands(Type::Pred, {Type::U64});
  decoder.run_each_lane(is_in_space);
}

constexpr auto kMoveOpcodes = std::to_array<Opcode>({
    {"mov", decode_move},
    {"cvta", decode_convert_address},
    {"isspacep", decode_is_in_space},
});

}  // namespace

std::span<const Opcode> move_opcodes() { return kMoveOpcodes; }

}  // namespace cudalabs::sim
