// Notices a sum that starts from a variable that nothing has written, as in `float sum; sum += x`.
//
// Correct PTX often reads unwritten registers: it selects, shuffles, packs and copies them. So only
// accumulators are watched. These are the addends of matrix products, and the registers that are
// computed from their own earlier values. Whether the sum then matters is for the checks to say.
#pragma once

#include "machine/control_flow.h"
#include "machine/step.h"

namespace cudalabs::sim {

// Fills in Routine::watches, Op::watch and Op::feeds. Most routines need no watch.
void find_accumulators(Routine& routine, const std::vector<BasicBlock>& blocks);

// Call this before an op that has a watch runs.
void watch_accumulators(const Op& op, const Step& step);

// Call this after `lanes` have run a load from local memory that feeds a sum.
void watch_local_load(const Op& op, const Step& step, LaneMask lanes);

}  // namespace cudalabs::sim
