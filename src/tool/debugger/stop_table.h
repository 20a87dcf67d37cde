/// @file
/// Lays out the stops of `debug --at --print` for a terminal.
#pragma once

#include <string>

#include "system/json.h"

namespace cudalabs::tool {

/// A table for each stop, with a row for each active lane, since 32 columns would not fit. What is
/// the same in all of them is said once. `launches` are those of the recording's outline.
std::string stop_tables(const Json& stops, const Json& launches);

}  // namespace cudalabs::tool
