#include "ptx/operand_parser.h"

#include <bit>
#include <charconv>

namespace cudalabs::ptx {
namespace {

using Form = Operand::Form;

// 0f3F800000 and 0d3FF0000000000000 spell out a float's bits.
Operand parse_float_bits(Lexer& lexer, Form form) {
  const std::string_view digits = lexer.peek().text.substr(2);
  Operand number{.form = form};
  const char* end = digits.data() + digits.size();
  const auto parsed = std::from_chars(digits.data(), end, number.value, 16);
  if (parsed.ec != std::errc() || parsed.ptr != end) lexer.fail("expected hexadecimal digits");
  lexer.take();
  return number;
}

Operand parse_unsigned_number(Lexer& lexer) {
  if (!lexer.at(Token::Kind::Number)) lexer.fail("expected a number");
  const std::string_view text = lexer.peek().text;
  if (text.starts_with("0f") || text.starts_with("0F"))
    return parse_float_bits(lexer, Form::Float32);
  if (text.starts_with("0d") || text.starts_with("0D"))
    return parse_float_bits(lexer, Form::Float64);
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  if (is_hexadecimal || text.find_first_of(".eE") == std::string_view::npos) {
    return {.form = Form::Integer, .value = lexer.expect_integer()};
  }
  double value = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  if (parsed.ec != std::errc()) lexer.fail("expected a floating-point number");
  lexer.take();
  return {.form = Form::Float64, .value = std::bit_cast<std::uint64_t>(value)};
}

Operand parse_scalar(Lexer& lexer) {
  if (lexer.at(Token::Kind::Number) || lexer.at("-")) return parse_number(lexer);
  Operand operand;
  operand.negated = lexer.accept("!");
  operand.name = lexer.expect_name();
  if (lexer.at(Token::Kind::Directive)) operand.name += lexer.take().text;  // as in %tid.x
  operand.value = parse_offset(lexer);
  return operand;
}

Operand parse_elements(Lexer& lexer, Form form, std::string_view closing) {
  Operand group{.form = form};
  if (lexer.accept(closing)) return group;
  do {
    group.elements.push_back(parse_scalar(lexer));
  } while (lexer.accept(","));
  lexer.expect(closing);
  return group;
}

Operand parse_address(Lexer& lexer) {
  Operand address = parse_scalar(lexer);
  address.form = Form::Address;
  // A texture's coordinates follow it. The form with a sampler in between is not run.
  if (lexer.accept(",") && lexer.accept("{"))
    address.elements = parse_elements(lexer, Form::Vector, "}").elements;
  lexer.skip_past("]");
  return address;
}

}  // namespace

Operand parse_number(Lexer& lexer) {
  const bool negative = lexer.accept("-");
  Operand number = parse_unsigned_number(lexer);
  if (!negative) return number;
  if (number.form == Form::Integer) number.value = 0 - number.value;
  if (number.form == Form::Float32) number.value ^= std::uint64_t{1} << 31;
  if (number.form == Form::Float64) number.value ^= std::uint64_t{1} << 63;
  return number;
}

std::uint64_t parse_offset(Lexer& lexer) {
  std::uint64_t offset = 0;
  while (lexer.accept("+") || lexer.at("-")) {
    offset += parse_number(lexer).value;
  }
  return offset;
}

Operand parse_operand(Lexer& lexer) {
  if (lexer.accept("[")) return parse_address(lexer);
  if (lexer.accept("(")) return parse_elements(lexer, Form::List, ")");
  Operand first =
      lexer.accept("{") ? parse_elements(lexer, Form::Vector, "}") : parse_scalar(lexer);
  if (!lexer.accept("|")) return first;
  Operand pair{.form = Form::Pair};
  pair.elements.push_back(std::move(first));
  pair.elements.push_back(parse_scalar(lexer));
  return pair;
}

std::uint64_t literal_bits(const Operand& literal, Type type) {
  const bool fits_as_it_is = (type != Type::F32 && type != Type::F64) ||
                             (type == Type::F32 && literal.form == Form::Float32) ||
                             (type == Type::F64 && literal.form == Form::Float64);
  if (fits_as_it_is) return literal.value;

  auto value = static_cast<double>(static_cast<std::int64_t>(literal.value));
  if (literal.form == Form::Float64) value = std::bit_cast<double>(literal.value);
  if (literal.form == Form::Float32) {
    value = std::bit_cast<float>(static_cast<std::uint32_t>(literal.value));
  }
  if (type == Type::F64) return std::bit_cast<std::uint64_t>(value);
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

}  // namespace cudalabs::ptx
