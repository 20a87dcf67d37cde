// Gathers the lanes that a shuffle, a vote or __syncwarp names, wherever each of them is.
#pragma once

#include "machine/step.h"
#include "machine/warp.h"

namespace cudalabs::sim {

// A collective op has its mask in in[0], and the value that it offers, if any, in in[1].

// The usual case, in which the step has exactly the lanes that its mask names. False, having done
// nothing, otherwise.
bool run_collective_at_once(const Op& op, Step step);

void arrive_at_collective(Step& step, Strand strand);

// Runs each collective whose lanes have all arrived or exited.
void complete_collectives(Grid& grid, Warp& warp);

// Ends a deadlock by running one collective without its missing lanes. False if none is waiting.
bool force_collective(Grid& grid, Warp& warp);

}  // namespace cudalabs::sim
