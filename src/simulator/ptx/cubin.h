// Reads what ptxas has decided about each function from a CUBIN, the ELF file with machine code.
#pragma once

#include <string_view>

#include "ptx/module.h"

namespace cudalabs::ptx {

// Sets the figures of those of the module's functions that `cubin` has. It is for `target`, such as
// 90. Throws Error if it is damaged.
void read_figures(std::string_view cubin, int target, Module& module);

}  // namespace cudalabs::ptx
