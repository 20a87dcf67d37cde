// Sorts instructions by the kind of work that they are for a GPU.
#pragma once

#include <string_view>

#include "machine/op.h"

namespace cudalabs::sim {

// `op` is what the instruction with this opcode was decoded to.
OpClass class_of(std::string_view opcode, const Op& op);

}  // namespace cudalabs::sim
