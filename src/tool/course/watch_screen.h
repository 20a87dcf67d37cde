/// @file
/// What `scripts/lab watch` shows.
#pragma once

#include <vector>

#include "course/progress.h"

namespace cudalabs::tool {

/// Tells of a pass at once, since the next lab's grader may take a while to build.
void announce_move(const Verdict& finished, const Lab& next);

/// Replaces the screen. The last of `verdicts` is on `current`; the others have just been finished.
void draw_watch_screen(const Checkout& checkout, const std::vector<Verdict>& verdicts,
                       const Lab& current);

void print_watch_keys();

}  // namespace cudalabs::tool
