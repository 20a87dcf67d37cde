// The floats that the host has no type for: half, bfloat16, TF32 and the two of 8 bits.
#pragma once

#include "machine/instructions/numbers.h"

namespace cudalabs::sim {

// The value of a float of any type, or of the first of a pair. Doubles are never flushed.
double float_value(std::uint64_t bits, Type type, bool flush_subnormals = false);

// The bits of `value` in a type narrower than a float, rounded in the host's current direction.
std::uint32_t to_narrow(double value, Type type, bool flush_subnormals = false);

double largest_finite(Type narrow_type);

// The commonest conversions again, which round to nearest. They have no branches, so that a loop
// over a warp's lanes is vectorised. `widen` reads the low 16 bits.

inline constexpr std::uint32_t kFloatSign = 0x80000000;
inline constexpr std::uint32_t kFloatInfinity = 0x7F800000;
inline constexpr std::uint32_t kHalfNan = 0x7FFF;  // of both kinds

struct Half {
  static constexpr int kDroppedBits = 13;
  static constexpr std::uint32_t kInfinity = 0x7C00;

  static float widen(std::uint32_t bits) {
    const std::uint32_t magnitude = bits & 0x7FFF;
    const std::uint32_t normal = (magnitude << kDroppedBits) + ((127 - 15) << 23);
    const std::uint32_t subnormal =
        to_bits(static_cast<float>(static_cast<int>(magnitude)) * 0x1p-24F);
    std::uint32_t wide = choose(magnitude < 0x0400, subnormal, normal);
    wide |= choose(magnitude >= kInfinity, kFloatInfinity, 0);
    return from_bits<float>(wide | (bits & 0x8000) << 16);
  }

  // Adding a power of two whose last place is the half's last place makes the host do the rounding.
  static std::uint32_t narrow(float value) {
    const std::uint32_t smallest_normal = to_bits(0x1p-14F);
    const float size = std::fabs(value);
    const std::uint32_t magnitude = to_bits(choose_float(size < 0x1p16F, size, 0x1p16F));
    const std::uint32_t exponent =
        choose(size < 0x1p-14F, smallest_normal, magnitude & kFloatInfinity);
    const std::uint32_t power = exponent + (kDroppedBits << 23);
    const std::uint32_t significand =
        to_bits(from_bits<float>(magnitude) + from_bits<float>(power)) - power;
    const std::uint32_t bits = ((exponent - smallest_normal) >> kDroppedBits) + significand;
    return choose(value != value, kHalfNan, bits | (to_bits(value) & kFloatSign) >> 16);
  }
};

struct Bfloat {
  static constexpr std::uint32_t kInfinity = 0x7F80;

  static float widen(std::uint32_t bits) { return from_bits<float>(bits << 16); }

  static std::uint32_t narrow(float value) {
    const std::uint32_t bits = to_bits(value);
    const std::uint32_t is_odd = bits >> 16 & 1;  // a tie goes to the even neighbour
    return choose(value != value, kHalfNan, (bits + 0x7FFF + is_odd) >> 16);
  }
};

// a * b + c for numbers of 16 bits. The result's last bit is set if any was lost, so that rounding
// it to 16 bits gives what rounding the exact sum would.
inline float multiply_add_to_odd(float a, float b, float c) {
  const double product = double{a} * b;
  const double sum = product + c;
  const double part_of_c = sum - product;
  const double lost_in_sum = (product - (sum - part_of_c)) + (c - part_of_c);
  const auto rounded = static_cast<float>(sum);
  const double lost = (sum - rounded) + lost_in_sum;

  const std::uint32_t bits = to_bits(rounded);
  const std::uint32_t is_above = lost < 0;
  const std::uint32_t is_below = lost > 0;
  const std::uint32_t is_too_large = choose((bits & kFloatSign) != 0, is_below, is_above);
  return from_bits<float>((bits - is_too_large) | is_above | is_below);
}

}  // namespace cudalabs::sim
