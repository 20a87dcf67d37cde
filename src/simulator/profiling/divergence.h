// Finds the branch to blame for each instruction that runs with lanes missing.
#pragma once

#include <vector>

#include "machine/grid.h"

namespace cudalabs::sim {

// By Op::index: of the branches whose lanes have not met again at the op, the one that parted them
// most often. Null if there is none.
std::vector<const Op*> find_branches_to_blame(const Grid& grid);

}  // namespace cudalabs::sim
