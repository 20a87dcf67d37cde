// The GPU's rules for numbers, where they differ from C++'s or go beyond them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "machine/step.h"

namespace cudalabs::sim {

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

// The outcomes of comparing two numbers, as bits so that a set of them fits in Op::mode.
inline constexpr std::uint32_t kLess = 1;
inline constexpr std::uint32_t kEqual = 2;
inline constexpr std::uint32_t kGreater = 4;

constexpr std::uint64_t low_bits(std::uint64_t count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

// The value of the lowest `count` bits, of which there must be at least one.
constexpr Int128 extend(std::uint64_t bits, int count, bool is_signed) {
  const Int128 value = bits & low_bits(count);
  return is_signed && (value >> (count - 1)) != 0 ? value - (Int128{1} << count) : value;
}

inline Int128 integer_value(std::uint64_t bits, Type type) {
  return extend(bits, ptx::bits_of(type), ptx::is_signed(type));
}

inline Int128 clamp_to(Int128 value, int bits, bool is_signed) {
  const Int128 limit = Int128{1} << (is_signed ? bits - 1 : bits);
  return std::clamp(value, is_signed ? -limit : 0, limit - 1);
}

// `condition ? yes : no`, in a form that the compiler never turns into a branch.
template <typename Bits>
constexpr Bits choose(bool condition, Bits yes, std::type_identity_t<Bits> no) {
  const Bits mask = Bits{0} - static_cast<Bits>(condition);
  return (yes & mask) | (no & ~mask);
}

template <typename T>
T choose_float(bool condition, T yes, std::type_identity_t<T> no) {
  return from_bits<T>(choose(condition, to_bits(yes), to_bits(no)));
}

// A GPU gives one NaN for every float operation. The host's has its sign set, and prints as -nan.
inline float canonical(float value) {
  return choose_float(value != value, from_bits<float>(0x7FFFFFFF), value);
}
inline double canonical(double value) { return value; }

template <typename T>
T flush_subnormal(T value) {
  const bool is_tiny = std::fabs(value) < std::numeric_limits<T>::min();
  return choose_float(is_tiny, std::copysign(T{0}, value), value);
}

// Clamps to [0, 1]; NaN becomes 0.
template <typename T>
T saturate(T value) {
  return choose_float(value > 1, T{1}, choose_float(value > 0, value, 0));
}

// What .relu does. NaN stays.
template <typename T>
T rectify(T value) {
  return value <= 0 ? 0 : value;
}

// A NaN loses to any number, and -0 is less than +0.
template <typename T>
T minimum(T a, T b) {
  const T lesser = choose_float((a < b) | (b != b), a, b);
  return choose_float(a == b, from_bits<T>(to_bits(a) | to_bits(b)), lesser);
}

template <typename T>
T maximum(T a, T b) {
  const T greater = choose_float((a > b) | (b != b), a, b);
  return choose_float(a == b, from_bits<T>(to_bits(a) & to_bits(b)), greater);
}

}  // namespace cudalabs::sim
