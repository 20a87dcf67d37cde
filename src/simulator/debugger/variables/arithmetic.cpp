#include "debugger/variables/arithmetic.h"

#include <array>
#include <limits>

#include "report/text.h"

namespace cudalabs::sim {
namespace {

// Of C++'s types for arithmetic, the first that an operand of this type is converted to.
std::size_t rank_of(const SourceType& type) {
  if (type.bytes < 4) return 0;
  return (type.bytes == 8 ? 2 : 0) + (type.kind == SourceType::Kind::Unsigned ? 1 : 0);
}

const SourceType* type_of_rank(std::size_t rank) {
  using Kind = SourceType::Kind;
  // Never destroyed: kernels may run after static destructors.
  static const auto& types = *new std::array<SourceType, 4>{{{Kind::Signed, "int", 4},
                                                             {Kind::Unsigned, "unsigned int", 4},
                                                             {Kind::Signed, "long", 8},
                                                             {Kind::Unsigned, "unsigned long", 8}}};
  return &types.at(rank);
}

std::uint64_t converted(std::uint64_t value, const SourceType& type) {
  if (type.bytes == 8) return value;
  if (type.kind == SourceType::Kind::Unsigned) return static_cast<std::uint32_t>(value);
  return static_cast<std::int32_t>(value);
}

bool is_shift(std::string_view symbol) { return symbol == "<<" || symbol == ">>"; }

// Only these three operations depend on the sign.
template <typename Integer>
std::uint64_t divide_or_shift(std::string_view symbol, Integer left, Integer right) {
  if (symbol == ">>") return left >> right;
  return symbol == "/" ? left / right : left % right;
}

std::optional<std::uint64_t> calculate_wide(std::string_view symbol, bool is_signed,
                                            std::uint64_t left, std::uint64_t right) {
  if (symbol == "+") return left + right;
  if (symbol == "-") return left - right;
  if (symbol == "*") return left * right;
  if (symbol == "&") return left & right;
  if (symbol == "|") return left | right;
  if (symbol == "^") return left ^ right;
  if (symbol == "<<") return left << right;
  if (right == 0 && symbol != ">>") return std::nullopt;
  if (!is_signed) return divide_or_shift(symbol, left, right);
  if (left == std::uint64_t{1} << 63 && right == ~std::uint64_t{0}) return std::nullopt;
  return divide_or_shift(symbol, static_cast<std::int64_t>(left), static_cast<std::int64_t>(right));
}

}  // namespace

Path path_to_literal(std::int64_t number) {
  const bool is_long = number > std::numeric_limits<std::int32_t>::max();
  const Calculation literal = {.literal = static_cast<std::uint64_t>(number)};
  return {.name = text(number),
          .type = type_of_rank(is_long ? 2 : 0),
          .calculation = std::make_shared<Calculation>(literal)};
}

Path path_to_result(const Path& left, std::string_view symbol, const Path& right) {
  const std::size_t rank =
      std::max(rank_of(*left.type), is_shift(symbol) ? 0 : rank_of(*right.type));
  const Calculation calculation = {std::string(symbol), {left, right}};
  return {.name = text(left.name, " ", symbol, " ", right.name),
          .type = type_of_rank(rank),
          .calculation = std::make_shared<Calculation>(calculation)};
}

std::optional<std::uint64_t> calculate(const Path& result, std::uint64_t left,
                                       std::uint64_t right) {
  const SourceType& type = *result.type;
  const std::string& symbol = result.calculation->symbol;
  if (is_shift(symbol) && right >= 8 * type.bytes) return std::nullopt;
  const std::optional<std::uint64_t> wide = calculate_wide(
      symbol, type.kind == SourceType::Kind::Signed, converted(left, type), converted(right, type));
  if (!wide) return std::nullopt;
  return converted(*wide, type);
}

}  // namespace cudalabs::sim
