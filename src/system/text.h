/// @file
/// Splitting and joining strings.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cudalabs {

/// The pieces between separators. A separator at the very end starts no further piece.
std::vector<std::string> split(std::string_view text, char separator);

std::string join(const std::vector<std::string>& pieces, std::string_view separator);

std::string trim(std::string_view text);

std::string last_lines(std::string_view text, std::size_t count);

/// Changes ASCII letters only, so UTF-8 stays valid.
std::string lowercase(std::string_view text);

bool contains(std::string_view text, std::string_view part);

std::string replace_all(std::string_view text, std::string_view old, std::string_view replacement);

/// Puts question marks for the characters that could command a terminal. Tabs and line ends stay.
std::string without_control_characters(std::string text);

/// `word` as it must be typed into a shell: in quotation marks, if it needs them.
std::string shell_word(std::string_view word);

/// "1 launch", "2 launches".
std::string counted(std::size_t count, std::string_view one, std::string_view many);

}  // namespace cudalabs
