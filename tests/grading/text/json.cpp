#include "text/json.h"

namespace grading::json {
namespace {

std::string comma_separated(const std::vector<std::string>& values) {
  std::string text;
  for (const std::string& value : values) {
    if (!text.empty()) text += ", ";
    text += value;
  }
  return text;
}

}  // namespace

std::string quote(std::string_view text) {
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  std::string quoted = "\"";
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (character == '"' || character == '\\') {
      quoted += {'\\', character};
    } else if (byte < 0x20) {
      quoted += {'\\', 'u', '0', '0', kHexDigits[byte / 16], kHexDigits[byte % 16]};
    } else {
      quoted += character;
    }
  }
  return quoted + '"';
}

std::string array(const std::vector<std::string>& values) {
  return "[" + comma_separated(values) + "]";
}

std::string object(const std::vector<std::pair<std::string, std::string>>& members) {
  std::vector<std::string> pairs;
  pairs.reserve(members.size());
  for (const auto& [key, value] : members) {
    pairs.push_back(quote(key) + ": " + value);
  }
  return "{" + comma_separated(pairs) + "}";
}

}  // namespace grading::json
