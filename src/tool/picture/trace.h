/// @file
/// Reads the trace that docs/trace.md describes, for what the terminal says of it.
#pragma once

#include <string>
#include <vector>

#include "system/json.h"

namespace cudalabs::tool {

/// `text` is empty if no kernel ran. @throws Error if it is in an unknown format.
Json parse_trace(const std::string& text);

/// The source files that touched memory.
std::vector<std::string> files_in(const Json& trace);

/// A line for each launch.
std::string summarise_trace(const Json& trace);

/// How many blocks or threads an `[x, y, z]` holds.
std::size_t volume_of(const Json& shape);

/// "add: 2 blocks of 256 threads".
std::string describe_launch(const Json& launch);

}  // namespace cudalabs::tool
