/// @file
/// Writes JSON. Grading needs no library but GoogleTest, and only CMake reads what is written.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace grading::json {

/// `text` as a JSON string.
std::string quote(std::string_view text);

/// An array of values that are JSON already.
std::string array(const std::vector<std::string>& values);

/// An object, from keys and values that are JSON already.
std::string object(const std::vector<std::pair<std::string, std::string>>& members);

}  // namespace grading::json
