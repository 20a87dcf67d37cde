/// @file
/// Fitting text to the terminal.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudalabs::tool {

struct ScreenSize {
  std::size_t rows = 0;
  std::size_t columns = 0;
};

/// Nothing, if standard output is not a terminal that can be redrawn.
std::optional<ScreenSize> screen_size();

/// Empties the screen. In a pipe, prints an empty line instead.
void clear_screen();

/// Cuts a line of UTF-8 into at least one row, each padded with spaces to `columns`.
std::vector<std::string> wrap_and_pad(std::string_view line, std::size_t columns);

}  // namespace cudalabs::tool
