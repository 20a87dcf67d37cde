// Works out, before a launch runs, which buffers it may write. Reads of the others cannot race, and
// they are most of what a kernel does.
#pragma once

#include <optional>
#include <set>

#include "machine/grid.h"

namespace cudalabs::sim {

// The buffers outside shared memory, or nothing if a write may go anywhere, as one through a
// pointer that was itself read from memory does.
std::optional<std::set<const Buffer*>> find_written_buffers(const Grid& grid);

}  // namespace cudalabs::sim
