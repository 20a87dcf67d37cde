// A routine's basic blocks and loops.
#pragma once

#include <cstdint>
#include <vector>

#include "machine/program.h"

namespace cudalabs::sim {

struct BasicBlock {
  std::uint32_t first_op = 0;
  std::uint32_t end_op = 0;
  std::vector<std::uint32_t> successors;
  std::vector<std::uint32_t> predecessors;

  // Its place in an order in which a block follows all that lead to it, back edges aside.
  std::uint32_t order = 0;
  // The `order` of the first block of each loop around it, outermost first.
  std::vector<std::uint32_t> loops;
};

std::vector<BasicBlock> find_basic_blocks(const Routine& routine);

// Whether some path through the routine leads from one op to the other.
bool leads_to(const Routine& routine, const Op& from, const Op& to);

}  // namespace cudalabs::sim
