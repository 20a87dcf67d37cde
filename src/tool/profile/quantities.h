/// @file
/// Writes quantities for people: three digits, and a unit.
#pragma once

#include <string>

#include "profile/kernel.h"

namespace cudalabs::tool::profiling {

/// "32", "1.25" or "4.19 M".
std::string amount(double number);

/// "4.19 MB", with the prefix that suits.
std::string in_units(double number, std::string_view unit);

/// "3.75 us".
std::string duration(double seconds);

/// "13%", for 0.125.
std::string percent(double fraction);

/// "matmul.cu:23".
std::string short_name(const Place& place);

}  // namespace cudalabs::tool::profiling
