// Splits PTX text into tokens, with one token of look-ahead.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cudalabs::ptx {

struct Token {
  enum class Kind : std::uint8_t { End, Name, Directive, Number, String, Punctuation };

  Kind kind = Kind::End;
  std::string_view text;  // a directive keeps its dot, a string its quotes
};

class Lexer {
 public:
  explicit Lexer(std::string_view text);

  [[nodiscard]] const Token& peek() const { return next_; }
  [[nodiscard]] bool at(Token::Kind kind) const { return next_.kind == kind; }
  [[nodiscard]] bool at(std::string_view text) const { return next_.text == text; }

  Token take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string expect_name();
  std::string expect_string();
  std::uint64_t expect_integer();

  // Skips past the next `text`.
  void skip_past(std::string_view text);

  // Skips a pair of braces that has no other inside, and returns the text between them.
  std::string_view take_braces();

  // Throws an Error that names the line of PTX.
  [[noreturn]] void fail(const std::string& problem) const;

 private:
  void skip_blanks_and_comments();
  void skip_word();
  void skip_number();
  void skip_string();
  Token scan();

  std::string_view text_;
  std::size_t position_ = 0;
  Token next_;
};

}  // namespace cudalabs::ptx
