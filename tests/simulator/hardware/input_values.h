// Inputs for the differential tests: the edge values of each type, and then random bits.
#pragma once

#include <cstdint>
#include <vector>

#include "recording.h"

enum class Values { Integer, Half, Float, Double, Bfloat };

constexpr int kEdgeCount = 32;

// Sixteen magnitudes, to be used with either sign.
inline std::vector<std::uint64_t> edge_magnitudes(Values values) {
  switch (values) {
    case Values::Half:
      return {0,      1,      0x3FF,  0x400,  0x1400, 0x3800, 0x3BFF, 0x3C00,
              0x3C01, 0x3E00, 0x4100, 0x5BF8, 0x6800, 0x7BFF, 0x7C00, 0x7E00};
    case Values::Bfloat:
      return {0,      1,      0x7F,   0x80,   0x1F80, 0x3F00, 0x3F7F, 0x3F80,
              0x3F81, 0x3FC0, 0x4020, 0x4780, 0x4F00, 0x7F7F, 0x7F80, 0x7FC0};
    case Values::Float:  // with ties for rounding to a half and to an integer, and 2^31, 2^32, 2^63
      return {0,          1,          0x7FFFFF,   0x800000,   0x33000000, 0x3F000000,
              0x3F7FFFFF, 0x3F800000, 0x3F801000, 0x40200000, 0x477FF000, 0x4F000000,
              0x5F000000, 0x7F7FFFFF, 0x7F800000, 0x7FC00000};
    case Values::Double:
      return {0,
              1,
              0xFFFFFFFFFFFFF,
              0x10000000000000,
              0x380FFFFFF0000000,
              0x3FE0000000000000,
              0x3FEFFFFFFFFFFFFF,
              0x3FF0000000000000,
              0x3FF0000010000000,
              0x4004000000000000,
              0x41DFFFFFFFE00000,
              0x43E0000000000000,
              0x47EFFFFFF0000000,
              0x7FEFFFFFFFFFFFFF,
              0x7FF0000000000000,
              0x7FF8000000000000};
    case Values::Integer: break;
  }
  return {0,
          1,
          2,
          31,
          32,
          63,
          64,
          0x7F,
          0xFF,
          0x7FFF,
          0x800000,
          0x1000001,
          0x7FFFFFFF,
          0xFFFFFFFF,
          0x20000000000001,
          0x7FFFFFFFFFFFFFFF};
}

inline std::uint64_t edge_value(Values values, int index) {
  const std::uint64_t magnitude = edge_magnitudes(values)[index / 2];
  if (index % 2 == 0) return magnitude;
  switch (values) {
    case Values::Bfloat:
    case Values::Half: return magnitude | 0x8000 | magnitude << 16;  // the upper half is for pairs
    case Values::Float: return magnitude | 0x80000000;
    case Values::Double: return magnitude | 0x8000000000000000;
    case Values::Integer: break;
  }
  return ~magnitude;
}

// Random bits are mostly huge or tiny as floats, so every other value is given a moderate exponent.
inline std::uint64_t random_value(Values values, std::uint64_t& state) {
  const std::uint64_t bits = next_random(state);
  const std::uint64_t choice = next_random(state) >> 32;
  if (choice % 2 == 0) return bits;
  const std::uint64_t exponent = choice / 2 % 16;
  if (values == Values::Float) return (bits & 0x807FFFFF) | (120 + exponent) << 23;
  if (values == Values::Double) return (bits & 0x800FFFFFFFFFFFFF) | (1016 + exponent) << 52;
  if (values == Values::Bfloat) return (bits & 0x807F807F) | (120 + exponent) * 0x800080;
  return values == Values::Integer ? bits >> (choice / 2 % 64) : bits;
}
