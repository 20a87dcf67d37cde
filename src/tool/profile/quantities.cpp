#include "profile/quantities.h"

#include <fmt/format.h>

#include <cmath>

#include "system/files.h"
#include "system/text.h"

namespace cudalabs::tool::profiling {
namespace {

// From here on, three digits round up to 1000.
constexpr double kNextPrefix = 999.5;

std::string three_digits(double number) {
  return number >= kNextPrefix ? fmt::format("{:.0f}", number) : fmt::format("{:.3g}", number);
}

}  // namespace

std::string amount(double number) {
  constexpr double kLongestPlain = 99'999;
  return number <= kLongestPlain ? three_digits(number) : trim(in_units(number, ""));
}

std::string in_units(double number, std::string_view unit) {
  std::string prefix;
  for (const char* larger : {"k", "M", "G", "T", "P"}) {
    if (number < kNextPrefix) break;
    number /= 1000;
    prefix = larger;
  }
  return fmt::format("{} {}{}", three_digits(number), prefix, unit);
}

std::string duration(double seconds) {
  double number = seconds * 1e9;
  for (const char* unit : {"ns", "us", "ms"}) {
    if (number < kNextPrefix) return fmt::format("{} {}", three_digits(number), unit);
    number /= 1000;
  }
  return three_digits(number) + " s";
}

std::string percent(double fraction) {
  if (fraction > 0 && fraction < 0.005) return "<1%";
  return fmt::format("{:.0f}%", std::round(100 * fraction));
}

std::string short_name(const Place& place) {
  return fmt::format("{}:{}", fs::path(place.file).filename().string(), place.line);
}

}  // namespace cudalabs::tool::profiling
