#include "ptx/lexer.h"

#include <algorithm>
#include <charconv>

#include "ptx/error.h"

namespace cudalabs::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_octal_digit(char c) { return c >= '0' && c <= '7'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_word_character(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }
bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) { next_ = scan(); }

Token Lexer::take() {
  if (at(Token::Kind::End)) fail("the text ends too soon");
  const Token token = next_;
  next_ = scan();
  return token;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail("expected '" + std::string(text) + "'");
}

std::string Lexer::expect_name() {
  if (!at(Token::Kind::Name)) fail("expected a name");
  return std::string(take().text);
}

std::string Lexer::expect_string() {
  if (!at(Token::Kind::String)) fail("expected a string");
  const std::string_view quoted = take().text;
  const std::string_view inside = quoted.substr(1, quoted.size() - 2);
  std::string result;
  for (std::size_t i = 0; i < inside.size(); ++i) {
    if (inside[i] != '\\') {
      result += inside[i];
    } else if (i + 3 < inside.size() && is_octal_digit(inside[i + 1])) {
      // Each byte of a path that is not ASCII comes as three octal digits.
      unsigned byte = 0;
      std::from_chars(&inside[i + 1], &inside[i + 1] + 3, byte, 8);
      result += static_cast<char>(byte);
      i += 3;
    } else if (i + 1 < inside.size()) {
      result += inside[++i];
    }
  }
  return result;
}

std::uint64_t Lexer::expect_integer() {
  if (!at(Token::Kind::Number)) fail("expected a number");
  std::string_view digits = next_.text;
  if (digits.ends_with('U')) digits.remove_suffix(1);
  int base = digits.starts_with('0') ? 8 : 10;
  if (digits.starts_with("0x") || digits.starts_with("0X")) base = 16;
  if (digits.starts_with("0b") || digits.starts_with("0B")) base = 2;
  if (base == 16 || base == 2) digits.remove_prefix(2);

  std::uint64_t value = 0;
  const char* end = digits.data() + digits.size();
  const auto parsed = std::from_chars(digits.data(), end, value, base);
  if (parsed.ec != std::errc() || parsed.ptr != end) fail("expected an integer");
  take();
  return value;
}

void Lexer::skip_past(std::string_view text) {
  while (!accept(text)) {
    take();
  }
}

std::string_view Lexer::take_braces() {
  if (!at("{")) fail("expected '{'");
  const std::size_t end = text_.find('}', position_);
  if (end == std::string_view::npos) fail("the text ends too soon");
  const std::string_view inside = text_.substr(position_, end - position_);
  position_ = end + 1;
  next_ = scan();
  return inside;
}

void Lexer::fail(const std::string& problem) const {
  const std::string_view before = text_.substr(0, position_);
  const auto line = 1 + std::count(before.begin(), before.end(), '\n');
  throw Error("line " + std::to_string(line) + " of the PTX, at '" +
              std::string(next_.text.substr(0, 40)) + "': " + problem);
}

void Lexer::skip_blanks_and_comments() {
  while (position_ < text_.size()) {
    const std::string_view rest = text_.substr(position_);
    if (is_blank(rest[0])) {
      ++position_;
    } else if (rest.starts_with("//")) {
      position_ += std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      const std::size_t end = rest.find("*/", 2);
      if (end == std::string_view::npos) fail("a comment never ends");
      position_ += end + 2;
    } else {
      return;
    }
  }
}

void Lexer::skip_word() {
  while (position_ < text_.size()) {
    if (is_word_character(text_[position_])) {
      ++position_;
    } else if (text_.substr(position_).starts_with("::")) {  // as in .shared::cta
      position_ += 2;
    } else {
      return;
    }
  }
}

void Lexer::skip_number() {
  const std::size_t start = position_;
  skip_word();
  if (position_ < text_.size() && text_[position_] == '.') {
    ++position_;
    skip_word();
  }
  const std::string_view so_far = text_.substr(start, position_ - start);
  const bool is_decimal = so_far.find_first_of("xXfFdD") == std::string_view::npos;
  const bool at_sign =
      position_ < text_.size() && (text_[position_] == '-' || text_[position_] == '+');
  if (is_decimal && at_sign && (so_far.ends_with('e') || so_far.ends_with('E'))) {
    ++position_;
    skip_word();
  }
}

void Lexer::skip_string() {
  while (position_ < text_.size() && text_[position_] != '"') {
    position_ += text_[position_] == '\\' ? 2 : 1;
  }
  if (position_ >= text_.size()) fail("a string never ends");
  ++position_;
}

Token Lexer::scan() {
  skip_blanks_and_comments();
  if (position_ == text_.size()) return {};
  const std::size_t start = position_;
  const char first = text_[position_++];
  Token::Kind kind = Token::Kind::Punctuation;
  if (is_digit(first)) {
    kind = Token::Kind::Number;
    position_ = start;
    skip_number();
  } else if (first == '"') {
    kind = Token::Kind::String;
    skip_string();
  } else if (first == '.' || first == '%' || is_word_character(first)) {
    kind = first == '.' ? Token::Kind::Directive : Token::Kind::Name;
    skip_word();
  }
  return {kind, text_.substr(start, position_ - start)};
}

}  // namespace cudalabs::ptx
