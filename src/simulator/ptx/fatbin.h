// Reads a fatbin, the container in which nvcc embeds PTX and machine code in an object file.
#pragma once

#include <cstddef>
#include <string_view>

#include "ptx/module.h"

namespace cudalabs::ptx {

// The size of the fatbin at `start`, from its header. Throws Error if there is no fatbin there.
std::size_t fatbin_size(const char* start);

// The PTX text for the oldest target in `fatbin`. Throws Error if it holds none that is readable.
std::string_view find_ptx(std::string_view fatbin);

// Gives the functions of `module` their figures, if `fatbin` has machine code for them.
void add_figures(std::string_view fatbin, Module& module);

}  // namespace cudalabs::ptx
