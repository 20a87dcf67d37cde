// Conversions between number types.
#include <array>

#include "machine/instructions/decoder.h"
#include "machine/instructions/lanewise.h"
#include "machine/instructions/narrow_floats.h"

namespace cudalabs::sim {
namespace {

// The bits of Op::mode.
constexpr std::uint32_t kRoundsToInteger = 1;
constexpr std::uint32_t kStaysFinite = 2;
constexpr std::uint32_t kTiesGoAway = 4;

// With .ftz, a conversion flushes floats but never halves.
double source_value(const Op& op, std::uint64_t bits) {
  const bool flush = op.flushes_subnormals && op.source_type == Type::F32;
  const double value = float_value(bits, op.source_type, flush);
  return (op.mode & kRoundsToInteger) != 0 ? std::nearbyint(value) : value;
}

std::uint64_t float_result(const Op& op, double value) {
  if (op.type == Type::F32) {
    auto result = canonical(static_cast<float>(value));
    if (op.flushes_subnormals) result = flush_subnormal(result);
    return to_bits(op.saturates ? saturate(result) : result);
  }
  if (op.saturates) value = saturate(value);
  if (op.type == Type::F64) return to_bits(value);

  // Here alone a NaN keeps its sign and its leading bits.
  if (op.type == Type::BF16 && op.source_type == Type::F64 && std::isnan(value))
    return to_bits(static_cast<float>(value)) >> 16;
  if (op.rectifies) value = rectify(value);
  if ((op.mode & kStaysFinite) != 0) {
    value = std::clamp(value, -largest_finite(op.type), largest_finite(op.type));
  }
  // A nudge that is far smaller than the source's last place moves only the ties.
  if ((op.mode & kTiesGoAway) != 0) value *= 1 + 0x1p-40;
  return to_narrow(value, op.type);
}

void float_to_float(const Op& op, LaneValues& lane) {
  lane.out[0] = float_result(op, source_value(op, lane.in[0]));
}

// Of two separate inputs, the first goes to the upper half.
void floats_to_pair(const Op& op, LaneValues& lane) {
  const std::uint64_t low = lane.in[op.in_count - 1];
  const std::uint64_t high =
      op.in_count == 2 ? lane.in[0] : low >> ptx::element_bits(op.source_type);
  lane.out[0] = float_result(op, source_value(op, low)) | float_result(op, source_value(op, high))
                                                              << ptx::element_bits(op.type);
}

void integer_to_float(const Op& op, LaneValues& lane) {
  const Int128 value = integer_value(lane.in[0], op.source_type);
  // Split like this, both parts are exact, and their sum is the only rounding.
  const auto high = static_cast<double>(static_cast<std::int64_t>(value >> 32)) * 0x1p32;
  auto low = static_cast<std::uint32_t>(value);
  if (op.type != Type::F64 && std::fabs(high) >= 0x1p52) {
    // The sum must be exact, since another rounding follows. One bit stands for all the lost ones.
    constexpr std::uint32_t kLost = 0xFFF;
    low = (low & ~kLost) | ((low & kLost) != 0 ? kLost + 1 : 0);
  }
  lane.out[0] = float_result(op, value == 0 ? 0 : high + low);
}

// Always clamps. NaN gives 0, except that anything to do with 64 bits gives the top bit alone.
void float_to_integer(const Op& op, LaneValues& lane) {
  const double value = source_value(op, lane.in[0]);
  const int bits = ptx::bits_of(op.type);
  Int128 result = 0;
  if (!std::isnan(value)) {
    result = clamp_to(static_cast<Int128>(std::clamp(value, -0x1p65, 0x1p65)), bits,
                      ptx::is_signed(op.type));
  } else if (bits == 64 || op.source_type == Type::F64) {
    result = integer_value(std::uint64_t{1} << (bits - 1), op.type);
  }
  lane.out[0] = result;
}

void integer_to_integer(const Op& op, LaneValues& lane) {
  const Int128 value = integer_value(lane.in[0], op.source_type);
  lane.out[0] = op.saturates ? clamp_to(value, ptx::bits_of(op.type), ptx::is_signed(op.type))
                             : integer_value(value, op.type);
}

template <typename To, typename From>
To cast(From value) {
  return static_cast<To>(value);
}

float widen_half(std::uint32_t bits) { return canonical(Half::widen(bits)); }

template <typename Format>
std::uint32_t narrow_two(float high, float low) {
  return Format::narrow(high) << 16 | Format::narrow(low);
}

float saturate_float(float value) { return saturate(value); }

// The largest float below 2^31 is exact as an int, so the cast is safe.
std::int32_t truncate_to_int(float value) {
  const float number = choose_float(value == value, value, 0);
  const auto result = static_cast<std::int32_t>(maximum(minimum(number, 0x1.FFFFFEp30F), -0x1p31F));
  return choose<std::uint32_t>(value >= 0x1p31F, INT32_MAX, result);
}

struct CommonConversion {
  Type to;
  Type from;
  Handler run;
};

// Worth running on all lanes at once: indices, pixels, weights and literals go through these.
constexpr auto kCommonConversions = std::to_array<CommonConversion>({
    {Type::S64, Type::S32, lanewise<cast<std::int64_t, std::int32_t>>},
    {Type::U64, Type::U32, lanewise<cast<std::uint64_t, std::uint32_t>>},
    {Type::U32, Type::U64, lanewise<cast<std::uint32_t, std::uint64_t>>},
    {Type::U32, Type::U16, lanewise<cast<std::uint32_t, std::uint16_t>>},
    {Type::U16, Type::U32, lanewise<cast<std::uint16_t, std::uint32_t>>},
    {Type::S32, Type::S8, lanewise<cast<std::int32_t, std::int8_t>>},
    {Type::S32, Type::S16, lanewise<cast<std::int32_t, std::int16_t>>},
    {Type::S16, Type::S8, lanewise<cast<std::int16_t, std::int8_t>>},
    {Type::F32, Type::S32, lanewise<cast<float, std::int32_t>>},
    {Type::F32, Type::U32, lanewise<cast<float, std::uint32_t>>},
    {Type::F32, Type::S16, lanewise<cast<float, std::int16_t>>},
    {Type::F32, Type::U16, lanewise<cast<float, std::uint16_t>>},
    {Type::F64, Type::S32, lanewise<cast<double, std::int32_t>>},
    {Type::F64, Type::F32, lanewise<cast<double, float>>},
    {Type::F32, Type::F16, lanewise<widen_half>},
    {Type::F32, Type::BF16, lanewise<Bfloat::widen>},
    {Type::F16, Type::F32, lanewise<Half::narrow>},
    {Type::BF16, Type::F32, lanewise<Bfloat::narrow>},
    {Type::F16x2, Type::F32, lanewise<narrow_two<Half>>},
    {Type::BF16x2, Type::F32, lanewise<narrow_two<Bfloat>>},
});

// Null if the conversion is a rare one.
Handler common_conversion(const Op& op) {
  if (op.out[0].lane_bytes != lane_bytes_of(op.type) ||
      op.in[0].lane_bytes != lane_bytes_of(op.source_type) || op.rectifies) {
    return nullptr;
  }
  if (op.source_type == Type::F32) {
    if (op.type == Type::S32 && op.rounding == Rounding::Zero) return lanewise<truncate_to_int>;
    const bool only_saturates = op.saturates && op.mode == 0 && !op.flushes_subnormals;
    if (op.type == Type::F32 && only_saturates) return lanewise<saturate_float>;
  }
  if (op.rounding != Rounding::Nearest || op.flushes_subnormals || op.saturates || op.mode != 0)
    return nullptr;
  for (const CommonConversion& common : kCommonConversions) {
    if (common.to == op.type && common.from == op.source_type) return common.run;
  }
  return nullptr;
}

void take_conversion_modifiers(Decoder& decoder) {
  Op& op = decoder.op;
  decoder.take_float_modifiers();
  if (const auto rounding = decoder.take_one_of({"rni", "rzi", "rmi", "rpi"})) {
    op.rounding = static_cast<Rounding>(*rounding);
    op.mode = kRoundsToInteger;
  }
  if (decoder.take("satfinite")) op.mode |= kStaysFinite;
  if (decoder.take("rna")) op.mode |= kTiesGoAway;
  op.rectifies = decoder.take("relu");
}

// Op::mode is the width of each of the two results. A third input fills the bits above them.
void clamp_and_pack(const Op& op, LaneValues& lane) {
  const int bits = static_cast<int>(op.mode);
  std::uint64_t packed = op.in_count == 3 ? lane.in[2] : 0;
  for (int i = 0; i < 2; ++i) {
    const Int128 part =
        clamp_to(integer_value(lane.in[i], Type::S32), bits, ptx::is_signed(op.type));
    packed = packed << bits | (static_cast<std::uint64_t>(part) & low_bits(bits));
  }
  lane.out[0] = static_cast<std::uint32_t>(packed);
}

void decode_pack(Decoder& decoder) {
  Op& op = decoder.op;
  const std::uint32_t target =
      decoder.require_one_of({"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
  op.mode = 2U << target / 2;
  op.type = target % 2 == 1 ? Type::S32 : Type::U32;
  if (!decoder.take("sat") || !decoder.take("s32")) decoder.unsupported();
  if (decoder.take("b32")) {
    decoder.set_operands(Type::B32, {Type::S32, Type::S32, Type::B32});
  } else {
    decoder.set_operands(Type::B32, {Type::S32, Type::S32});
  }
  decoder.run_each_lane(clamp_and_pack);
}

void decode_convert(Decoder& decoder) {
  if (decoder.take("pack")) {
    decode_pack(decoder);
    return;
  }
  Op& op = decoder.op;
  op.type = decoder.take_type();
  op.source_type = decoder.take_type();
  take_conversion_modifiers(decoder);
  const std::size_t inputs = ptx::is_pair(op.type) && !ptx::is_pair(op.source_type) ? 2 : 1;
  if (decoder.operand_count() != 1 + inputs) decoder.unsupported();
  decoder.add_output(decoder.operand(0), op.type, true);
  for (std::size_t i = 1; i <= inputs; ++i) {
    decoder.add_input(decoder.operand(i), op.source_type, true);
  }

  if (ptx::is_pair(op.type)) {
    decoder.run_each_lane(floats_to_pair);
  } else if (ptx::is_float(op.source_type)) {
    decoder.run_each_lane(ptx::is_float(op.type) ? float_to_float : float_to_integer);
  } else if (ptx::is_float(op.type)) {
    decoder.run_each_lane(integer_to_float);
  } else {
    decoder.run_each_lane(integer_to_integer);
    op.dataflow = Dataflow::Copy;
  }
  if (const Handler common = common_conversion(op)) {
    op.run = common;
    op.cost = 1;
  }
}

constexpr auto kConversionOpcodes = std::to_array<Opcode>({{"cvt", decode_convert}});

}  // namespace

std::span<const Opcode> conversion_opcodes() { return kConversionOpcodes; }

}  // namespace cudalabs::sim
