/// @file
/// Puts the outline of a recording into words: what it holds, what it leaves out, and what was
/// asked for that does not exist.
#pragma once

#include <string>
#include <vector>

#include "debugger/recording.h"

namespace cudalabs::tool {

/// @throws Error, which lists what there is, if the plan names a launch, a block, a warp, a line or
/// a variable that the run did not have.
void require_wishes_met(const Recording& recording);

/// A line for each launch that the page has, and for what it lacks.
std::vector<std::string> describe_recording(const Recording& recording);

/// What the stops leave out, or why there are none.
std::vector<std::string> notes_on_stops(const Recording& recording);

/// Says at which thread the page opens, and why. Empty if there is no mark.
std::string describe_first_mark(const Recording& recording);

/// "3", or "(3, 1)" for an `[x, y, z]` in a shape of two dimensions.
std::string position_words(const Json& position, const Json& shape);

}  // namespace cudalabs::tool
