#include "machine/instructions/narrow_floats.h"

#include <cfenv>
#include <limits>

namespace cudalabs::sim {
namespace {

struct Format {
  [[nodiscard]] std::uint32_t sign() const { return 1U << (exponent_bits + fraction_bits); }
  [[nodiscard]] std::uint32_t nan() const { return sign() - 1; }
  [[nodiscard]] std::uint32_t smallest_normal() const { return 1U << fraction_bits; }
  [[nodiscard]] int min_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
  [[nodiscard]] std::uint32_t largest() const {
    return has_infinity ? sign() - smallest_normal() - 1 : nan() - 1;
  }

  int exponent_bits;
  int fraction_bits;
  bool has_infinity = true;
  int padding_bits = 0;  // zeros after the fraction
};

Format format_of(Type type) {
  if (ptx::is_bfloat(type)) return {8, 7};
  if (type == Type::TF32) return {.exponent_bits = 8, .fraction_bits = 10, .padding_bits = 13};
  if (type == Type::E4M3x2) return {.exponent_bits = 4, .fraction_bits = 3, .has_infinity = false};
  if (type == Type::E5M2x2) return {5, 2};
  return {5, 10};
}

bool overflows_to_infinity(double value) {
  const int direction = std::fegetround();
  return direction == FE_TONEAREST || direction == (value > 0 ? FE_UPWARD : FE_DOWNWARD);
}

double magnitude_of(std::uint32_t bits, const Format& format, bool flush_subnormals) {
  if (bits > format.largest()) {
    const bool is_infinity = format.has_infinity && bits == format.largest() + 1;
    return is_infinity ? std::numeric_limits<double>::infinity()
                       : std::numeric_limits<double>::quiet_NaN();
  }
  const int last_place = format.min_exponent() - format.fraction_bits;
  if (bits < format.smallest_normal()) return flush_subnormals ? 0 : std::ldexp(bits, last_place);
  const int exponent = static_cast<int>(bits >> format.fraction_bits);
  return std::ldexp(format.smallest_normal() + bits % format.smallest_normal(),
                    last_place + exponent - 1);
}

// The bits of a number, without its sign.
std::uint32_t round_magnitude(double value, const Format& format) {
  if (std::isinf(value)) return format.largest() + 1;
  const int least = format.min_exponent();
  const int exponent = value == 0 ? least : std::max(std::ilogb(value), least);
  // A significand that rounds up to the next power of two carries into the exponent, as it should.
  const double significand =
      std::fabs(std::nearbyint(std::ldexp(value, format.fraction_bits - exponent)));
  const std::uint32_t bits =
      ((exponent - least) << format.fraction_bits) + static_cast<std::uint32_t>(significand);
  if (bits <= format.largest()) return bits;
  return format.largest() + (overflows_to_infinity(value) ? 1 : 0);
}

}  // namespace

double float_value(std::uint64_t bits, Type type, bool flush_subnormals) {
  if (type == Type::F64) return from_bits<double>(bits);
  if (type == Type::F32) {
    const auto value = from_bits<float>(bits);
    return flush_subnormals ? flush_subnormal(value) : value;
  }
  const Format format = format_of(type);
  bits >>= format.padding_bits;
  const double magnitude = magnitude_of(bits & format.nan(), format, flush_subnormals);
  return (bits & format.sign()) != 0 ? -magnitude : magnitude;
}

std::uint32_t to_narrow(double value, Type type, bool flush_subnormals) {
  const Format format = format_of(type);
  if (std::isnan(value)) return format.nan() << format.padding_bits;
  // Flushing goes by the value rounded to full precision, which twice the value has.
  const bool is_flushed =
      flush_subnormals && round_magnitude(2 * value, format) < 2 * format.smallest_normal();
  const std::uint32_t magnitude = is_flushed ? 0 : round_magnitude(value, format);
  return (magnitude | (std::signbit(value) ? format.sign() : 0)) << format.padding_bits;
}

double largest_finite(Type narrow_type) {
  const Format format = format_of(narrow_type);
  return magnitude_of(format.largest(), format, false);
}

}  // namespace cudalabs::sim
