// Reads the names of pointers out of the user's source, since the PTX has none. It is only a guess
// from the text, and gives "" rather than a doubtful answer.
#pragma once

#include <string>
#include <vector>

#include "machine/grid.h"

namespace cudalabs::sim {

// The `d_a` of "cudaMalloc((void**)&d_a, bytes)".
std::string name_at_allocation(const Buffer& buffer);

// The text of each of the kernel's parameters, such as "const float* a". Empty if unsure.
std::vector<std::string> parameter_declarations(const Program& program);

// The name of the kernel's parameter that points to the start of the buffer, if only one points
// into it.
std::string name_in_kernel(const Grid& grid, const Buffer& buffer);

}  // namespace cudalabs::sim
