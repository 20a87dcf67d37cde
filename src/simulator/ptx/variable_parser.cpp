#include "ptx/variable_parser.h"

#include <algorithm>
#include <bit>

#include "ptx/operand_parser.h"

namespace cudalabs::ptx {
namespace {

// Far above any GPU's memory, and low enough that sums of sizes cannot overflow.
constexpr std::uint64_t kMaxVariableBytes = std::uint64_t{1} << 40;

void append(Variable& variable, std::uint64_t bits) {
  for (int i = 0; i < bytes_of(variable.type); ++i) {
    variable.initial_bytes.push_back(static_cast<std::uint8_t>(bits >> (8 * i)));
  }
}

// name, generic(name) or either with an offset. Generic addresses are the same numbers here.
Relocation parse_relocation(Lexer& lexer, const Variable& variable) {
  Relocation relocation{.offset = variable.initial_bytes.size(), .bytes = bytes_of(variable.type)};
  relocation.symbol = lexer.expect_name();
  if (lexer.accept("(")) {
    relocation.symbol = lexer.expect_name();
    lexer.expect(")");
  }
  relocation.addend = parse_offset(lexer);
  return relocation;
}

void parse_element(Lexer& lexer, Variable& variable) {
  if (lexer.at(Token::Kind::Name)) {
    variable.relocations.push_back(parse_relocation(lexer, variable));
    append(variable, 0);
    return;
  }
  const Operand number = parse_number(lexer);
  if (lexer.accept("(")) {  // 0xFF00(name) is the second byte of name's address
    Relocation relocation = parse_relocation(lexer, variable);
    relocation.first_byte = std::min(std::countr_zero(number.value) / 8, 7);
    relocation.bytes = 1;
    variable.relocations.push_back(relocation);
    lexer.expect(")");
  }
  append(variable, literal_bits(number, variable.type));
}

void parse_initial_value(Lexer& lexer, Variable& variable) {
  int depth = 0;
  do {
    if (lexer.accept("{")) {
      ++depth;
    } else if (lexer.accept("}")) {
      --depth;
    } else if (!lexer.accept(",")) {
      parse_element(lexer, variable);
    }
  } while (depth > 0);
  variable.bytes = std::max<std::uint64_t>(variable.bytes, variable.initial_bytes.size());
}

}  // namespace

std::optional<Space> parse_space(std::string_view name) {
  if (name == "reg") return Space::Register;
  if (name == "global") return Space::Global;
  if (name == "const") return Space::Const;
  if (name == "shared" || name == "shared::cta" || name == "shared::cluster") return Space::Shared;
  if (name == "local") return Space::Local;
  if (name == "param" || name == "param::entry" || name == "param::func") return Space::Param;
  return std::nullopt;
}

bool at_declaration(const Lexer& lexer) {
  return lexer.at(Token::Kind::Directive) && parse_space(lexer.peek().text.substr(1));
}

Variable parse_variable_type(Lexer& lexer) {
  if (!at_declaration(lexer)) lexer.fail("expected a state space");
  Variable variable;
  variable.space = parse_space(lexer.take().text.substr(1)).value_or(Space::Global);
  std::uint64_t elements = 1;
  bool describes_pointee = false;  // after .ptr, an alignment is that of what is pointed to
  while (lexer.at(Token::Kind::Directive)) {
    const std::string_view directive = lexer.take().text.substr(1);
    if (directive == "align") {
      const std::uint64_t alignment = lexer.expect_integer();
      if (!std::has_single_bit(alignment) || alignment > (1 << 20)) lexer.fail("a bad alignment");
      if (!describes_pointee) variable.alignment = alignment;
    } else if (directive == "attribute") {
      lexer.expect("(");
      variable.is_managed = lexer.at(".managed");
      lexer.skip_past(")");
    } else if (directive == "ptr") {
      describes_pointee = true;
    } else if (directive == "v2" || directive == "v4") {
      elements = directive == "v2" ? 2 : 4;
    } else if (const auto type = parse_type(directive)) {
      variable.type = *type;
    }
  }
  variable.bytes = elements * bytes_of(variable.type);
  variable.alignment = std::max(variable.alignment, variable.bytes);
  return variable;
}

void parse_extent_and_value(Lexer& lexer, Variable& variable) {
  while (lexer.accept("[")) {
    const std::uint64_t extent = lexer.at("]") ? 0 : lexer.expect_integer();
    if (extent != 0 && variable.bytes > kMaxVariableBytes / extent)
      lexer.fail("too large an array");
    variable.bytes *= extent;
    lexer.expect("]");
  }
  if (lexer.accept("=")) parse_initial_value(lexer, variable);
}

}  // namespace cudalabs::ptx
