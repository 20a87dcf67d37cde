// Fuses multiplications with additions where ptxas does, so that results round as on a GPU.
//
// nvcc writes most `a * b + c` as one fma. It leaves differences, and all arithmetic on halves, as
// two instructions with no rounding modifier, which allows ptxas to fuse them.
#pragma once

#include <map>

#include "ptx/module.h"

namespace cudalabs::sim {

// The fma that replaces each such addition or subtraction, by its index among the instructions.
// Some of the fma's operands may be `negated`.
std::map<std::size_t, ptx::Instruction> find_fusions(const ptx::Function& function);

}  // namespace cudalabs::sim
