// Arithmetic on halves, bfloat16s and pairs of them. It is done in floats, which have more than
// twice the digits, so that rounding twice gives the same result as rounding once.
#include <array>

#include "machine/instructions/decoder.h"
#include "machine/instructions/float_operations.h"
#include "machine/instructions/narrow_floats.h"
#include "machine/instructions/non_finite.h"

namespace cudalabs::sim {
namespace {

struct MultiplyAddHalves {
  static float of(float a, float b, float c) { return multiply_add_to_odd(a, b, c); }
};

// Rounds to nearest, with no other modifier: all lanes at once.
template <typename Operation, typename Format>
[[gnu::flatten]] void run_on_all_halves(const Op& op, Step& step) {
  Row<std::uint32_t> results{};
  for (int shift = 0; shift < ptx::bits_of(op.type); shift += 16) {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const auto input = [&](int i) {
        return Format::widen(step.get<std::uint32_t>(op.in[i], lane) >> shift);
      };
      results[lane] |= Format::narrow(floats::evaluate<Operation>(input)) << shift;
    }
  }
  watch_for_non_finite(op, step, results, Format::kInfinity);
  if (ptx::is_pair(op.type)) watch_for_non_finite(op, step, results, Format::kInfinity << 16);
  step.set_row(op.out[0], results, step.lanes);
}

template <typename Operation>
void run_on_halves(const Op& op, LaneValues& lane) {
  lane.out[0] = 0;
  for (int shift = 0; shift < ptx::bits_of(op.type); shift += 16) {
    const auto input = [&](int i) {
      return static_cast<float>(float_value(lane.in[i] >> shift, op.type, op.flushes_subnormals));
    };
    float result = floats::evaluate<Operation>(input);
    if (op.saturates) result = saturate(result);
    if (op.rectifies) result = rectify(result);
    lane.out[0] |= std::uint64_t{to_narrow(result, op.type, op.flushes_subnormals)} << shift;
  }
}

template <typename Operation>
void decode_rare_halves(Decoder& decoder) {
  Op& op = decoder.op;
  op.type = decoder.take_type();
  decoder.take_float_modifiers();
  op.rectifies = decoder.take("relu");
  decoder.take("approx");
  decoder.add_output(decoder.operand(0), op.type);
  for (int i = 1; i <= floats::kInputs<Operation>; ++i) {
    decoder.add_input(decoder.operand(i), op.type);
  }
  decoder.run_each_lane(run_on_halves<Operation>);
  op.cost *= 8;
}

template <typename Operation>
void decode_halves(Decoder& decoder) {
  decode_rare_halves<Operation>(decoder);
  Op& op = decoder.op;
  if (op.rounding != Rounding::Nearest || op.flushes_subnormals || op.saturates || op.rectifies)
    return;
  op.run = ptx::is_bfloat(op.type) ? run_on_all_halves<Operation, Bfloat>
                                   : run_on_all_halves<Operation, Half>;
  op.cost = 6;
}

template <typename Operation>
void decode_extreme_half(Decoder& decoder) {
  const bool keeps_nan = decoder.take("NaN");
  if (decoder.take("xorsign") && decoder.take("abs")) {
    keeps_nan ? decode_rare_halves<floats::OfMagnitudes<floats::OrNan<Operation>>>(decoder)
              : decode_rare_halves<floats::OfMagnitudes<Operation>>(decoder);
  } else {
    keeps_nan ? decode_rare_halves<floats::OrNan<Operation>>(decoder)
              : decode_halves<Operation>(decoder);
  }
}

constexpr auto kHalfOpcodes = std::to_array<Opcode>({
    {"add", decode_halves<floats::Add>},
    {"sub", decode_halves<floats::Subtract>},
    {"mul", decode_halves<floats::Multiply>},
    {"fma", decode_halves<MultiplyAddHalves>},
    {"min", decode_extreme_half<floats::Minimum>},
    {"max", decode_extreme_half<floats::Maximum>},
    {"abs", decode_rare_halves<floats::Absolute>},
    {"neg", decode_rare_halves<floats::Negate>},
    {"ex2", decode_rare_halves<floats::Exp2>},
    {"tanh", decode_rare_halves<floats::Tanh>},
});

}  // namespace

std::span<const Opcode> half_opcodes() { return kHalfOpcodes; }

}  // namespace cudalabs::sim
