// PTX's types.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace cudalabs::ptx {

// clang-format off
enum class Type : std::uint8_t {
  B8, B16, B32, B64,
  U8, U16, U32, U64,
  S8, S16, S32, S64,
  F16, F16x2, BF16, BF16x2,
  E4M3x2, E5M2x2, TF32,
  F32, F64,
  Pred,
};

struct TypeFacts {
  std::string_view name;
  int bytes;
};

// In the order of the enumeration.
inline constexpr auto kTypes = std::to_array<TypeFacts>({
  {"b8", 1}, {"b16", 2}, {"b32", 4}, {"b64", 8},
  {"u8", 1}, {"u16", 2}, {"u32", 4}, {"u64", 8},
  {"s8", 1}, {"s16", 2}, {"s32", 4}, {"s64", 8},
  {"f16", 2}, {"f16x2", 4}, {"bf16", 2}, {"bf16x2", 4},
  {"e4m3x2", 2}, {"e5m2x2", 2}, {"tf32", 4},
  {"f32", 4}, {"f64", 8},
  {"pred", 1},
});
// clang-format on

// The type that a modifier such as "u32" names, if it names one.
std::optional<Type> parse_type(std::string_view name);

constexpr int bytes_of(Type type) { return kTypes[static_cast<std::size_t>(type)].bytes; }
constexpr int bits_of(Type type) { return 8 * bytes_of(type); }

constexpr bool is_integer(Type type) { return type <= Type::S64; }
constexpr bool is_signed(Type type) { return type >= Type::S8 && type <= Type::S64; }
constexpr bool is_float(Type type) { return type >= Type::F16 && type <= Type::F64; }
// Whether it is made of 16-bit floats, of either kind.
constexpr bool is_half(Type type) { return type >= Type::F16 && type <= Type::BF16x2; }
constexpr bool is_bfloat(Type type) { return type == Type::BF16 || type == Type::BF16x2; }
constexpr bool is_fp8(Type type) { return type == Type::E4M3x2 || type == Type::E5M2x2; }
// Whether it holds two numbers, the first in its low bits.
constexpr bool is_pair(Type type) {
  return type == Type::F16x2 || type == Type::BF16x2 || is_fp8(type);
}
constexpr int element_bits(Type type) { return bits_of(type) / (is_pair(type) ? 2 : 1); }

}  // namespace cudalabs::ptx
