#include "report/text.h"

#include <cxxabi.h>

#include <array>
#include <charconv>
#include <cstdlib>
#include <memory>

namespace cudalabs::sim {
namespace {

// In relocatable code, a private function's symbol is __nv_static_LENGTH_FILE_SYMBOL.
std::string without_file_prefix(const std::string& symbol) {
  constexpr std::string_view kPrefix = "__nv_static_";
  if (!symbol.starts_with(kPrefix)) return symbol;
  std::size_t length = 0;
  const char* end = symbol.data() + symbol.size();
  const char* file = std::from_chars(symbol.data() + kPrefix.size(), end, length).ptr + 1;
  const bool is_whole = file < end && length < static_cast<std::size_t>(end - file);
  return is_whole ? std::string(file + length + 1, end) : symbol;
}

std::string demangle(const std::string& name) {
  // Without this test a plain name such as "f" would be read as a type, "float".
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : name;
}

// The last `wanted` that is not inside brackets, or npos.
std::size_t find_last_outside_brackets(std::string_view name, char wanted) {
  int depth = 0;
  for (std::size_t i = name.size(); i-- > 0;) {
    if (name[i] == ')' || name[i] == '>') ++depth;
    if (name[i] == '(' || name[i] == '<') --depth;
    if (depth == 0 && name[i] == wanted) return i;
  }
  return std::string_view::npos;
}

}  // namespace

void append_text(std::string& to, std::string_view part) { to += part; }
void append_text(std::string& to, std::int64_t part) { to += std::to_string(part); }
void append_text(std::string& to, std::uint64_t part) { to += std::to_string(part); }

std::string hex(std::uint64_t value) {
  std::array<char, 16> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), value, 16).ptr;
  return text("0x", std::string_view(digits.begin(), end));
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return text(count, " ", noun, count == 1 ? "" : "s");
}

std::string coordinates(Dim3 value, Dim3 shape) {
  if (shape.z != 1) return text("(", value.x, ", ", value.y, ", ", value.z, ")");
  if (shape.y != 1) return text("(", value.x, ", ", value.y, ")");
  return text(value.x);
}

std::string function_name(const std::string& mangled) {
  std::string name = demangle(without_file_prefix(mangled));
  if (name.ends_with(')')) name = name.substr(0, find_last_outside_brackets(name, '('));
  name.erase(0, find_last_outside_brackets(name, ' ') + 1);  // a template's result type
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  for (auto at = name.find(kAnonymous); at != std::string::npos; at = name.find(kAnonymous)) {
    name.erase(at, kAnonymous.size());
  }
  return name;
}

std::string variable_name(const std::string& mangled) {
  const std::string name = demangle(without_file_prefix(mangled));
  return name.substr(find_last_outside_brackets(name, ':') + 1);
}

}  // namespace cudalabs::sim
