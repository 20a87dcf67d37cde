// Comparisons, and choices between two values.
#include <array>

#include "machine/instructions/decoder.h"
#include "machine/instructions/lanewise.h"
#include "machine/instructions/narrow_floats.h"

namespace cudalabs::sim {
namespace {

// A comparison is the set of outcomes for which it holds. It takes the low bits of Op::mode.
// Floats have one more outcome than those in numbers.h.
constexpr std::uint32_t kUnordered = 8;

// How the result is combined with a further predicate, in the bits above.
enum Combination : std::uint32_t { kAnd, kOr, kXor, kAlone };
constexpr int kCombinationShift = 4;

std::uint32_t take_comparison(Decoder& decoder) {
  // The position in this list, plus one, is the set of outcomes.
  if (const auto index = decoder.take_one_of({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan",
                                              "ltu", "equ", "leu", "gtu", "neu", "geu"})) {
    return *index + 1;
  }
  constexpr std::array kUnsigned = {kLess, kLess | kEqual, kGreater, kGreater | kEqual};
  return kUnsigned[decoder.require_one_of({"lo", "ls", "hi", "hs"})];
}

template <typename T>
void compare_all(const Op& op, Step& step) {
  const auto a = [&](int lane) { return step.get<T>(op.in[0], lane); };
  const auto b = [&](int lane) { return step.get<T>(op.in[1], lane); };
  const auto holds_for = [&](std::uint32_t outcome) {
    return (op.mode & outcome) != 0 ? kAllLanes : 0;
  };
  const LaneMask if_less = holds_for(kLess);
  const LaneMask if_equal = holds_for(kEqual);
  const LaneMask if_greater = holds_for(kGreater);
  const LaneMask if_unordered = holds_for(kUnordered);
  LaneMask result = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    LaneMask holds =
        std::is_integral_v<T> ? if_equal : (a(lane) == b(lane) ? if_equal : if_unordered);
    holds = a(lane) < b(lane) ? if_less : holds;
    holds = a(lane) > b(lane) ? if_greater : holds;
    result |= holds & kLaneBits[lane];
  }
  step.set_predicate(op.out[0], result);
}

Handler plain_comparison(Type type) {
  switch (type) {
    case Type::B16:
    case Type::U16: return compare_all<std::uint16_t>;
    case Type::B32:
    case Type::U32: return compare_all<std::uint32_t>;
    case Type::B64:
    case Type::U64: return compare_all<std::uint64_t>;
    case Type::S16: return compare_all<std::int16_t>;
    case Type::S32: return compare_all<std::int32_t>;
    case Type::S64: return compare_all<std::int64_t>;
    case Type::F32: return compare_all<float>;
    case Type::F64: return compare_all<double>;
    default: return nullptr;
  }
}

template <typename T>
std::uint32_t outcome_of(T a, T b) {
  if (a < b) return kLess;
  if (a > b) return kGreater;
  return a == b ? kEqual : kUnordered;
}

// `shift` picks the upper of a pair of halves.
bool compare(const Op& op, const LaneValues& lane, int shift) {
  const Type type = op.source_type;
  const auto as_float = [&](int i) {
    return float_value(lane.in[i] >> shift, type, op.flushes_subnormals);
  };
  const std::uint32_t outcome = ptx::is_float(type) ? outcome_of(as_float(0), as_float(1))
                                                    : outcome_of(integer_value(lane.in[0], type),
                                                                 integer_value(lane.in[1], type));
  return (op.mode & outcome) != 0;
}

bool combine(const Op& op, const LaneValues& lane, bool result) {
  const bool other = lane.in[2] != 0;
  switch (op.mode >> kCombinationShift) {
    case kAnd: return result && other;
    case kOr: return result || other;
    case kXor: return result != other;
    default: return result;
  }
}

// The second predicate is the opposite of the first or, for a pair of halves, the upper's result.
void set_predicates(const Op& op, LaneValues& lane) {
  const bool first = compare(op, lane, 0);
  const bool second = ptx::is_pair(op.source_type) ? compare(op, lane, 16) : !first;
  lane.out[0] = combine(op, lane, first) ? 1 : 0;
  lane.out[1] = combine(op, lane, second) ? 1 : 0;
}

// True is 1.0 in a floating-point result, and all ones in an integer.
void set_value(const Op& op, LaneValues& lane) {
  std::uint64_t yes = ptx::is_pair(op.source_type) ? 0xFFFF : low_bits(ptx::bits_of(op.type));
  if (op.type == Type::F32) yes = to_bits(1.0F);
  if (ptx::is_half(op.type)) yes = to_narrow(1, op.type);
  lane.out[0] = combine(op, lane, compare(op, lane, 0)) ? yes : 0;
  if (ptx::is_pair(op.source_type) && combine(op, lane, compare(op, lane, 16)))
    lane.out[0] |= yes << 16;
}

void decode_comparison_inputs(Decoder& decoder) {
  Op& op = decoder.op;
  op.source_type = decoder.take_type();
  op.flushes_subnormals = decoder.take("ftz");
  const std::uint32_t combination = decoder.take_one_of({"and", "or", "xor"}).value_or(kAlone);
  op.mode = take_comparison(decoder) | combination << kCombinationShift;
  op.compares_integers = ptx::is_integer(op.source_type);
  if (op.source_type == Type::F32) op.unit = Unit::Fp32;
  if (op.source_type == Type::F64) op.unit = Unit::Fp64;
  decoder.add_input(decoder.operand(1), op.source_type);
  decoder.add_input(decoder.operand(2), op.source_type);
  if (combination != kAlone) decoder.add_input(decoder.operand(3), Type::Pred);
}

void decode_set_predicate(Decoder& decoder) {
  Op& op = decoder.op;
  decode_comparison_inputs(decoder);
  const ptx::Operand& result = decoder.operand(0);
  if (result.form == ptx::Operand::Form::Pair) {
    decoder.add_output(result.elements[0], Type::Pred);
    decoder.add_output(result.elements[1], Type::Pred);
  } else {
    decoder.add_output(result, Type::Pred);
  }
  const bool is_plain = op.in_count == 2 && op.out_count == 1 && !op.flushes_subnormals;
  if (is_plain) op.run = plain_comparison(op.source_type);
  if (op.run == nullptr) decoder.run_each_lane(set_predicates);
}

void decode_set(Decoder& decoder) {
  decoder.op.type = decoder.take_type();
  decode_comparison_inputs(decoder);
  decoder.add_output(decoder.operand(0), decoder.op.type);
  decoder.run_each_lane(set_value);
}

template <typename Bits>
void select(const Op& op, Step& step) {
  const LaneMask condition = step.predicate(op.in[2]);
  Row<Bits> results;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const Bits if_true = step.get<Bits>(op.in[0], lane);
    const Bits if_false = step.get<Bits>(op.in[1], lane);
    results[lane] = (condition & kLaneBits[lane]) != 0 ? if_true : if_false;
  }
  step.set_row(op.out[0], results, step.lanes);
}

void decode_select(Decoder& decoder) {
  const Type type = decoder.take_type();
  if (type == Type::Pred) decoder.unsupported();
  decoder.set_operands(type, {type, type, Type::Pred});
  decoder.op.run = lane_bytes_of(type) == 4 ? select<std::uint32_t> : select<std::uint64_t>;
  decoder.op.dataflow = Dataflow::Select;
}

void select_by_sign(const Op& op, LaneValues& lane) {
  const bool first = op.source_type == Type::F32
                         ? float_value(lane.in[2], Type::F32, op.flushes_subnormals) >= 0
                         : integer_value(lane.in[2], Type::S32) >= 0;
  lane.out[0] = lane.in[first ? 0 : 1];
}

void decode_select_by_sign(Decoder& decoder) {
  Op& op = decoder.op;
  op.type = decoder.take_type();
  op.source_type = decoder.take_type();
  op.flushes_subnormals = decoder.take("ftz");
  decoder.set_operands(op.type, {op.type, op.type, op.source_type});
  decoder.run_each_lane(select_by_sign);
  op.dataflow = Dataflow::Merge;
}

constexpr auto kComparisonOpcodes = std::to_array<Opcode>({
    {"setp", decode_set_predicate},
    {"set", decode_set},
    {"selp", decode_select},
    {"slct", decode_select_by_sign},
});

}  // namespace

std::span<const Opcode> comparison_opcodes() { return kComparisonOpcodes; }

}  // namespace cudalabs::sim
