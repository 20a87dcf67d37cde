#include "ptx/parser.h"

#include <charconv>

#include "ptx/body_parser.h"
#include "ptx/lexer.h"
#include "ptx/variable_parser.h"

namespace cudalabs::ptx {
namespace {

Variable parse_variable(Lexer& lexer) {
  Variable variable = parse_variable_type(lexer);
  variable.name = lexer.expect_name();
  parse_extent_and_value(lexer, variable);
  return variable;
}

std::vector<Variable> parse_parameters(Lexer& lexer) {
  std::vector<Variable> parameters;
  if (!lexer.accept("(") || lexer.accept(")")) return parameters;
  do {
    parameters.push_back(parse_variable(lexer));
  } while (lexer.accept(","));
  lexer.expect(")");
  return parameters;
}

// The directives between a function's parameters and its body.
void parse_tuning(Lexer& lexer, Function& function) {
  while (lexer.at(Token::Kind::Directive)) {
    const std::string_view directive = lexer.take().text;
    if (directive == ".pragma") lexer.skip_past(";");
    std::uint64_t product = 1;
    while (lexer.at(Token::Kind::Number)) {
      product *= lexer.expect_integer();
      lexer.accept(",");
    }
    if (directive == ".maxntid" || directive == ".reqntid") function.max_threads = product;
  }
}

void parse_function(Lexer& lexer, Module& module, bool is_visible) {
  Function function{.is_kernel = lexer.take().text == ".entry", .is_visible = is_visible};
  function.results = parse_parameters(lexer);
  function.name = lexer.expect_name();
  function.parameters = parse_parameters(lexer);
  parse_tuning(lexer, function);
  if (lexer.accept(";")) return;  // only a declaration
  parse_body(lexer, function);
  module.functions.push_back(std::move(function));
}

void parse_definition(Lexer& lexer, Module& module) {
  const bool is_extern = lexer.accept(".extern");
  const bool is_visible =
      lexer.accept(".visible") || lexer.accept(".weak") || lexer.accept(".common");
  if (lexer.at(".entry") || lexer.at(".func")) {
    parse_function(lexer, module, is_visible);
    return;
  }
  Variable variable = parse_variable(lexer);
  variable.is_extern = is_extern;
  variable.is_visible = is_visible;
  lexer.expect(";");
  module.variables.push_back(std::move(variable));
}

void parse_target(Lexer& lexer, Module& module) {
  do {
    const std::string name = lexer.expect_name();
    module.is_debug |= name == "debug";
    if (name.starts_with("sm_")) {
      std::from_chars(name.data() + 3, name.data() + name.size(), module.target);
    }
  } while (lexer.accept(","));
}

void parse_file(Lexer& lexer, Module& module) {
  const auto number = static_cast<int>(lexer.expect_integer());
  module.files[number] = lexer.expect_string();
  while (lexer.accept(",")) {  // a timestamp and a size
    lexer.expect_integer();
  }
}

// Only the debugger reads what is inside.
void parse_section(Lexer& lexer, Module& module) {
  const std::string name(lexer.take().text);
  const std::string_view body = lexer.take_braces();
  if (module.is_debug) module.sections[name] += body;
}

}  // namespace

Module parse(std::string_view text) {
  Lexer lexer(text);
  Module module;
  while (!lexer.at(Token::Kind::End)) {
    if (lexer.accept(".version")) {
      lexer.take();
    } else if (lexer.accept(".address_size")) {
      if (lexer.expect_integer() != 64) lexer.fail("addresses must have 64 bits");
    } else if (lexer.accept(".target")) {
      parse_target(lexer, module);
    } else if (lexer.accept(".file")) {
      parse_file(lexer, module);
    } else if (lexer.accept(".section")) {
      parse_section(lexer, module);
    } else if (lexer.accept(".pragma") || lexer.accept(".alias")) {
      lexer.skip_past(";");
    } else {
      parse_definition(lexer, module);
    }
  }
  return module;
}

}  // namespace cudalabs::ptx
