/// @file
/// Puts a profile into one HTML file, with the styles and scripts in page/ that draw it.
#pragma once

#include <string>

#include "profile/profile.h"

namespace cudalabs::tool::profiling {

std::string page_of(const Checkout& checkout, const Profile& profile);

}  // namespace cudalabs::tool::profiling
