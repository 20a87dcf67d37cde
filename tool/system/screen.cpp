#include "system/screen.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

#include "system/process.h"

namespace cudalabs::tool {
namespace {

/// How many columns the character that starts with `byte` takes; 0 for its later bytes. wcwidth
/// would need a UTF-8 locale, and taking all from U+3000 up as wide is right for Chinese comments.
std::size_t columns_for(unsigned char byte) {
  if (byte >= 0xE3) return 2;
  return byte >= 0x80 && byte < 0xC0 ? 0 : 1;
}

}  // namespace

std::optional<ScreenSize> screen_size() {
  winsize size = {};
  const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  if (!known || environment_variable("TERM") == "dumb") return std::nullopt;
  return ScreenSize{size.ws_row, size.ws_col};
}

void clear_screen() {
  std::fputs(screen_size() ? "\x1b[H\x1b[2J" : "\n", stdout);
  std::fflush(stdout);
}

std::vector<std::string> wrap_and_pad(std::string_view line, std::size_t columns) {
  std::vector<std::string> rows(1);
  std::size_t used = 0;
  const auto pad = [&] { rows.back().append(used < columns ? columns - used : 0, ' '); };
  for (const char byte : line) {
    const std::size_t width = columns_for(static_cast<unsigned char>(byte));
    if (width > 0 && used + width > columns) {
      pad();
      rows.emplace_back();
      used = 0;
    }
    rows.back() += byte;
    used += width;
  }
  pad();
  return rows;
}

}  // namespace cudalabs::tool
