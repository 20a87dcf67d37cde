// Integer arithmetic. It wraps on overflow, so most of it is done on unsigned types.
#include <array>

#include "machine/instructions/decoder.h"
#include "machine/instructions/lanewise.h"
#include "machine/instructions/numbers.h"

namespace cudalabs::sim {
namespace {

// 16-bit values would otherwise be promoted to int, whose overflow is undefined.
template <typename T>
Cell<T> wrapping(T value) {
  return static_cast<Cell<T>>(value);
}

// clang-format off
struct Add { template <typename T> static T apply(T a, T b) { return wrapping(a) + b; } };
struct Subtract { template <typename T> static T apply(T a, T b) { return wrapping(a) - b; } };
struct Multiply { template <typename T> static T apply(T a, T b) { return wrapping(a) * b; } };
struct MultiplyAdd { template <typename T> static T apply(T a, T b, T c) { return wrapping(a) * b + c; } };
struct Negate { template <typename T> static T apply(T a) { return 0 - wrapping(a); } };
struct Minimum { template <typename T> static T apply(T a, T b) { return std::min(a, b); } };
struct Maximum { template <typename T> static T apply(T a, T b) { return std::max(a, b); } };
// clang-format on

// Division by zero gives all ones on a GPU, and nothing traps.
struct Divide {
  template <typename T>
  static T apply(T a, T b) {
    if (b == 0) return static_cast<T>(-1);
    return std::is_signed_v<T> && b == static_cast<T>(-1) ? Negate::apply(a) : a / b;
  }
};

struct Remainder {
  template <typename T>
  static T apply(T a, T b) {
    if (b == 0) return static_cast<T>(-1);
    return std::is_signed_v<T> && b == static_cast<T>(-1) ? 0 : a % b;
  }
};

template <typename Wide, typename Narrow>
Wide multiply_wide(Narrow a, Narrow b) {
  return Wide{a} * Wide{b};
}

// Op::mode of the rarer forms.
enum Part : std::uint32_t { kLow, kHigh, kWide };
constexpr std::uint32_t kPartMask = 3;
constexpr std::uint32_t k24Bits = 4;
constexpr std::uint32_t kSubtracts = 8;

Int128 input(const Op& op, const LaneValues& lane, int index) {
  return integer_value(lane.in[index], op.type);
}

// a + b or a - b, with any carry flag. After a subtraction the flag means "borrow".
void sum_with_carry(const Op& op, LaneValues& lane, std::uint64_t a, std::uint64_t b,
                    Int128 carry) {
  const int bits = ptx::bits_of(op.type);
  const Int128 right = extend(b, bits, op.saturates) + carry;
  const Int128 sum = extend(a, bits, op.saturates) + ((op.mode & kSubtracts) != 0 ? -right : right);
  lane.out[0] = op.saturates ? clamp_to(sum, bits, true) : sum;
  lane.out[1] = (sum >> bits) != 0 ? 1 : 0;
}

void add_slowly(const Op& op, LaneValues& lane) {
  sum_with_carry(op, lane, lane.in[0], lane.in[1], op.in_count > 2 ? lane.in[2] : 0);
}

std::uint64_t product(const Op& op, const LaneValues& lane) {
  const bool is_24_bits = (op.mode & k24Bits) != 0;
  const int bits = is_24_bits ? 24 : ptx::bits_of(op.type);
  const UInt128 a = extend(lane.in[0], bits, ptx::is_signed(op.type));
  const UInt128 b = extend(lane.in[1], bits, ptx::is_signed(op.type));
  const int high_shift = is_24_bits ? 16 : bits;
  return (a * b) >> ((op.mode & kPartMask) == kHigh ? high_shift : 0);
}

void multiply_slowly(const Op& op, LaneValues& lane) { lane.out[0] = product(op, lane); }

void multiply_add_slowly(const Op& op, LaneValues& lane) {
  if ((op.mode & kPartMask) == kWide) {
    lane.out[0] = product(op, lane) + lane.in[2];
  } else {
    sum_with_carry(op, lane, product(op, lane), lane.in[2], op.in_count > 3 ? lane.in[3] : 0);
  }
}

void absolute(const Op& op, LaneValues& lane) {
  const Int128 a = input(op, lane, 0);
  lane.out[0] = a < 0 ? -a : a;
}

void add_absolute_difference(const Op& op, LaneValues& lane) {
  const Int128 difference = input(op, lane, 0) - input(op, lane, 1);
  lane.out[0] = (difference < 0 ? -difference : difference) + lane.in[2];
}

// dp4a takes four bytes of each input; dp2a two halves of the first and two bytes of the second.
template <int Elements>
void dot_product(const Op& op, LaneValues& lane) {
  constexpr int kBits = 32 / Elements;
  const std::uint64_t b = lane.in[1] >> (op.mode == kHigh ? 16 : 0);
  Int128 sum = lane.in[2];
  for (int i = 0; i < Elements; ++i) {
    sum += extend(lane.in[0] >> (kBits * i), kBits, ptx::is_signed(op.type)) *
           extend(b >> (8 * i), 8, ptx::is_signed(op.source_type));
  }
  lane.out[0] = sum;
}

// Adds the carry flag to the operands where the instruction uses it. Returns whether it does.
bool add_carry_operands(Decoder& decoder) {
  const bool reads = decoder.opcode().ends_with('c');
  const bool writes = decoder.take("cc");
  if (reads) decoder.add_input(decoder.builder().carry_flag());
  if (writes) decoder.add_output(decoder.builder().carry_flag());
  return reads || writes;
}

// Works on each part of a word on its own: the whole of it, or its two halves.
template <typename Operation, typename Part>
void apply_to_parts(const Op& op, LaneValues& lane) {
  constexpr int kBits = 8 * sizeof(Part);
  lane.out[0] = 0;
  for (int shift = 0; shift < 32; shift += kBits) {
    Part result = Operation::apply(static_cast<Part>(lane.in[0] >> shift),
                                   static_cast<Part>(lane.in[1] >> shift));
    if (op.rectifies) result = std::max<Part>(result, 0);
    lane.out[0] |= (static_cast<std::uint64_t>(result) & low_bits(kBits)) << shift;
  }
}

// The forms on pairs, and those with .relu, which came with sm_90. False for any other.
template <typename Operation>
bool decode_parts(Decoder& decoder) {
  decoder.op.rectifies = decoder.take("relu");
  if (decoder.take("s16x2")) {
    decoder.run_each_lane(apply_to_parts<Operation, std::int16_t>);
  } else if (decoder.take("u16x2")) {
    decoder.run_each_lane(apply_to_parts<Operation, std::uint16_t>);
  } else if (decoder.op.rectifies) {
    if (decoder.take_type() != Type::S32) decoder.unsupported();
    decoder.run_each_lane(apply_to_parts<Operation, std::int32_t>);
  } else {
    return false;
  }
  decoder.set_operands(Type::B32, {Type::B32, Type::B32});
  return true;
}

template <typename Operation>
void decode_sum(Decoder& decoder) {
  if (decode_parts<Operation>(decoder)) return;
  Op& op = decoder.op;
  op.type = decoder.take_type();
  op.saturates = decoder.take("sat");
  op.mode = std::is_same_v<Operation, Subtract> ? kSubtracts : 0;
  decoder.set_operands(op.type, {op.type, op.type});
  op.run = for_width<Operation>(op.type);
  if (add_carry_operands(decoder) || op.saturates) decoder.run_each_lane(add_slowly);
}

// Returns the type of the result.
Type decode_product_modifiers(Decoder& decoder) {
  Op& op = decoder.op;
  op.type = decoder.take_type();
  op.mode = decoder.require_one_of({"lo", "hi", "wide"});
  if (op.mode == kWide) return ptx::bytes_of(op.type) == 2 ? Type::B32 : Type::B64;
  if (decoder.opcode().ends_with("24")) op.mode |= k24Bits;
  return op.type;
}

void decode_multiply(Decoder& decoder) {
  Op& op = decoder.op;
  const Type result = decode_product_modifiers(decoder);
  decoder.set_operands(result, {op.type, op.type});
  if (op.mode == kLow) {
    op.run = for_width<Multiply>(op.type);
  } else if (op.mode == kWide && op.type == Type::S32) {
    op.run = lanewise<multiply_wide<std::int64_t, std::int32_t>>;
  } else if (op.mode == kWide && op.type == Type::U32) {
    op.run = lanewise<multiply_wide<std::uint64_t, std::uint32_t>>;
  } else {
    decoder.run_each_lane(multiply_slowly);
  }
}

void decode_multiply_add(Decoder& decoder) {
  Op& op = decoder.op;
  const Type result = decode_product_modifiers(decoder);
  op.saturates = decoder.take("sat");
  decoder.set_operands(result, {op.type, op.type, result});
  op.run = for_width<MultiplyAdd>(op.type);
  if (add_carry_operands(decoder) || op.saturates || op.mode != kLow) {
    decoder.run_each_lane(multiply_add_slowly);
  }
}

template <typename Operation, std::uint32_t Cost = 1>
void decode_binary(Decoder& decoder) {
  const Type type = decoder.take_type();
  decoder.set_operands(type, {type, type});
  decoder.op.run = for_integer<Operation>(type);
  decoder.op.cost = Cost;
}

template <typename Operation>
void decode_min_or_max(Decoder& decoder) {
  if (!decode_parts<Operation>(decoder)) decode_binary<Operation>(decoder);
}

void decode_negate(Decoder& decoder) {
  const Type type = decoder.take_type();
  decoder.set_operands(type, {type});
  decoder.op.run = for_width<Negate>(type);
}

void decode_absolute(Decoder& decoder) {
  const Type type = decoder.op.type = decoder.take_type();
  decoder.set_operands(type, {type});
  decoder.run_each_lane(absolute);
}

void decode_absolute_difference(Decoder& decoder) {
  const Type type = decoder.op.type = decoder.take_type();
  decoder.set_operands(type, {type, type, type});
  decoder.run_each_lane(add_absolute_difference);
}

template <int Elements>
void decode_dot_product(Decoder& decoder) {
  decoder.op.type = decoder.take_type();
  decoder.op.source_type = decoder.take_type();
  if (Elements == 2) decoder.op.mode = decoder.require_one_of({"lo", "hi"});
  decoder.set_operands(Type::B32, {Type::B32, Type::B32, Type::B32});
  decoder.run_each_lane(dot_product<Elements>);
}

constexpr std::uint32_t kDivisionCost = 15;

constexpr auto kIntegerOpcodes = std::to_array<Opcode>({
    {"add", decode_sum<Add>},
    {"addc", decode_sum<Add>},
    {"sub", decode_sum<Subtract>},
    {"subc", decode_sum<Subtract>},
    {"mul", decode_multiply},
    {"mul24", decode_multiply},
    {"mad", decode_multiply_add},
    {"madc", decode_multiply_add},
    {"mad24", decode_multiply_add},
    {"div", decode_binary<Divide, kDivisionCost>},
    {"rem", decode_binary<Remainder, kDivisionCost>},
    {"min", decode_min_or_max<Minimum>},
    {"max", decode_min_or_max<Maximum>},
    {"neg", decode_negate},
    {"abs", decode_absolute},
    {"sad", decode_absolute_difference},
    {"dp4a", decode_dot_product<4>},
    {"dp2a", decode_dot_product<2>},
});

}  // namespace

std::span<const Opcode> integer_opcodes() { return kIntegerOpcodes; }

}  // namespace cudalabs::sim
