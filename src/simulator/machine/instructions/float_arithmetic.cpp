// Arithmetic on floats and doubles.
#include <array>
#include <limits>

#include "machine/instructions/decoder.h"
#include "machine/instructions/float_operations.h"
#include "machine/instructions/host_rounding.h"
#include "machine/instructions/lanewise.h"
#include "machine/instructions/narrow_floats.h"
#include "machine/instructions/non_finite.h"

namespace cudalabs::sim {
namespace {

// With no modifier but perhaps the rounding: all lanes at once.
template <typename Operation, typename T>
[[gnu::flatten, gnu::noinline]] void run_plain(const Op& op, Step& step) {
  Row<Cell<T>> results;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const T result =
        floats::evaluate<Operation>([&](int i) { return step.get<T>(op.in[i], lane); });
    results[lane] = to_bits(canonical(result));
  }
  watch_for_non_finite(op, step, results);
  step.set_row(op.out[0], results, step.lanes);
}

template <typename Operation>
void run_directed(const Op& op, Step& step) {
  const HostRounding rounding(op.rounding);
  run_plain<Operation, float>(op, step);
}

// With .ftz, which --use_fast_math puts on everything.
template <typename Operation>
[[gnu::flatten]] void run_flushed(const Op& op, Step& step) {
  Row<std::uint32_t> results;
  std::uint32_t borderline = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const float result = floats::evaluate<Operation>(
        [&](int i) { return flush_subnormal(step.get<float>(op.in[i], lane)); });
    borderline |= std::fabs(result) == std::numeric_limits<float>::min();
    results[lane] = to_bits(canonical(flush_subnormal(result)));
  }
  watch_for_non_finite(op, step, results);
  if (borderline != 0) {
    run_lane_by_lane(op, step);
  } else {
    step.set_row(op.out[0], results, step.lanes);
  }
}

// .ftz flushes a result that would be too small even if it kept all its digits. As a subnormal it
// has fewer, and can round up to the smallest normal number.
template <typename Operation>
bool rounded_up_to_normal(const LaneValues& lane, float result) {
  constexpr float kSmallest = std::numeric_limits<float>::min();
  if (std::fabs(result) != kSmallest) return false;
  const double precise =
      floats::evaluate<Operation>([&](int i) { return float_value(lane.in[i], Type::F32, true); });
  return std::fabs(static_cast<float>(2 * precise)) < 2 * kSmallest;
}

template <typename Operation, typename T>
void run_with_modifiers(const Op& op, LaneValues& lane) {
  const auto flushed = [&](T value) {
    return op.flushes_subnormals ? flush_subnormal(value) : value;
  };
  T result = flushed(
      floats::evaluate<Operation>([&](int i) { return flushed(from_bits<T>(lane.in[i])); }));
  if constexpr (std::is_same_v<T, float>) {
    if (op.flushes_subnormals && rounded_up_to_normal<Operation>(lane, result)) result *= 0;
  }
  lane.out[0] = to_bits(op.saturates ? saturate(result) : canonical(result));
}

// rcp.approx.ftz.f64 and rsqrt.approx.ftz.f64 work on the upper half of a double only.
template <typename Operation>
void run_on_upper_half(const Op& op, LaneValues& lane) {
  lane.in[0] &= ~low_bits(32);
  run_with_modifiers<Operation, double>(op, lane);
  lane.out[0] &= ~low_bits(32);
}

// div.approx multiplies by the reciprocal, which underflows for a huge divisor.
struct DivideApproximately {
  static auto of(auto a, auto b) {
    return a / choose_float(std::fabs(b) > 0x1p126F, b * INFINITY, b);
  }
};

void decode_operands(Decoder& decoder, int inputs) {
  Op& op = decoder.op;
  op.type = decoder.take_type();
  if (op.type != Type::F32 && op.type != Type::F64) decoder.unsupported();
  op.unit = op.type == Type::F64 ? Unit::Fp64 : Unit::Fp32;
  decoder.take_float_modifiers();
  if (decoder.operand_count() != std::size_t{1} + inputs) decoder.unsupported();
  decoder.add_output(decoder.operand(0), op.type);
  for (int i = 1; i <= inputs; ++i) {
    decoder.add_input(decoder.operand(i), op.type);
  }
}

template <typename Operation>
void decode_general(Decoder& decoder) {
  decode_operands(decoder, floats::kInputs<Operation>);
  const Op& op = decoder.op;
  const bool is_approximate = decoder.take("approx");
  if (op.type == Type::F32) {
    decoder.run_each_lane(run_with_modifiers<Operation, float>);
  } else if (is_approximate && op.flushes_subnormals) {
    decoder.run_each_lane(run_on_upper_half<Operation>);
  } else {
    decoder.run_each_lane(run_with_modifiers<Operation, double>);
  }
}

// Lets the usual forms for floats run on all lanes at once.
template <typename Operation>
void decode_float(Decoder& decoder) {
  decode_general<Operation>(decoder);
  Op& op = decoder.op;
  if (op.type != Type::F32 || op.saturates || op.rounding != Rounding::Nearest) return;
  op.run = op.flushes_subnormals ? run_flushed<Operation> : run_plain<Operation, float>;
  op.cost = std::is_same_v<Operation, floats::Exp2> ? 6 : 1;
}

// The same for doubles too, and for the other directions of rounding.
template <typename Operation>
void decode_common(Decoder& decoder) {
  decode_float<Operation>(decoder);
  Op& op = decoder.op;
  if (op.flushes_subnormals || op.saturates) return;
  if (op.type == Type::F64 && op.rounding == Rounding::Nearest) {
    op.run = run_plain<Operation, double>;
    op.cost = 1;
  } else if (op.type == Type::F32 && op.rounding != Rounding::Nearest) {
    op.run = run_directed<Operation>;
    op.cost = 6;
  }
}

void decode_divide(Decoder& decoder) {
  decoder.take("full");
  if (decoder.take("approx")) {
    decode_float<DivideApproximately>(decoder);
  } else {
    decode_common<floats::Divide>(decoder);
  }
}

template <typename Operation>
void decode_extreme(Decoder& decoder) {
  const bool keeps_nan = decoder.take("NaN");
  if (decoder.take("xorsign") && decoder.take("abs")) {
    keeps_nan ? decode_general<floats::OfMagnitudes<floats::OrNan<Operation>>>(decoder)
              : decode_general<floats::OfMagnitudes<Operation>>(decoder);
  } else {
    keeps_nan ? decode_general<floats::OrNan<Operation>>(decoder)
              : decode_common<Operation>(decoder);
  }
}

struct CopySign {
  template <typename T>
  static T apply(T sign, T magnitude) {
    return std::copysign(magnitude, sign);
  }
};

void decode_copy_sign(Decoder& decoder) {
  decode_operands(decoder, 2);
  decoder.op.run = for_float<CopySign>(decoder.op.type);
}

void test_class(const Op& op, LaneValues& lane) {
  const int kind = op.type == Type::F32 ? std::fpclassify(from_bits<float>(lane.in[0]))
                                        : std::fpclassify(from_bits<double>(lane.in[0]));
  // In the order of the modifiers below. PTX counts zero as normal.
  const std::array answers = {
      kind != FP_INFINITE && kind != FP_NAN, kind == FP_INFINITE, kind != FP_NAN, kind == FP_NAN,
      kind == FP_NORMAL || kind == FP_ZERO,  kind == FP_SUBNORMAL};
  lane.out[0] = answers[op.mode] ? 1 : 0;
}

void decode_test(Decoder& decoder) {
  Op& op = decoder.op;
  op.type = decoder.take_type();
  op.mode =
      decoder.require_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  decoder.set_operands(Type::Pred, {op.type});
  decoder.run_each_lane(test_class);
}

constexpr auto kFloatOpcodes = std::to_array<Opcode>({
    {"add", decode_common<floats::Add>},
    {"sub", decode_common<floats::Subtract>},
    {"mul", decode_common<floats::Multiply>},
    {"fma", decode_common<floats::MultiplyAdd>},
    {"mad", decode_common<floats::MultiplyAdd>},
    {"div", decode_divide},
    {"min", decode_extreme<floats::Minimum>},
    {"max", decode_extreme<floats::Maximum>},
    {"abs", decode_common<floats::Absolute>},
    {"neg", decode_common<floats::Negate>},
    {"rcp", decode_common<floats::Reciprocal>},
    {"sqrt", decode_common<floats::SquareRoot>},
    {"rsqrt", decode_float<floats::ReciprocalRoot>},
    {"sin", decode_general<floats::Sine>},
    {"cos", decode_general<floats::Cosine>},
    {"lg2", decode_float<floats::Log2>},
    {"ex2", decode_float<floats::Exp2>},
    {"tanh", decode_general<floats::Tanh>},
    {"copysign", decode_copy_sign},
    {"testp", decode_test},
});

}  // namespace

std::span<const Opcode> float_opcodes() { return kFloatOpcodes; }

}  // namespace cudalabs::sim
