// __syncthreads, and the numbered barriers for part of a block that PTX also has.
#pragma once

#include <cstdint>
#include <vector>

#include "machine/step.h"
#include "machine/warp.h"

namespace cudalabs::sim {

// Op::mode of a barrier op. Its inputs are the barrier's number, how many threads to wait for (0
// for all) and, for a reduction, a predicate.
enum BarrierMode : std::uint32_t {
  kBarrierAligned = 1,  // all threads must come to this very instruction
  kBarrierNoWait = 2,
  kBarrierCount = 4,
  kBarrierAll = 8,
  kBarrierAny = 16,
};

struct Barrier {
  struct Arrival {
    Warp* warp;
    Strand strand;
  };

  std::vector<Arrival> arrivals;
  std::uint32_t expected = 0;  // 0 for the whole block
  std::uint32_t arrived = 0;
  std::uint32_t votes = 0;
};

void arrive_at_barrier(const Op& op, Step& step, const Strand& strand);
void release_complete_barriers(Grid& grid, Block& block);

// Ends a deadlock by letting every waiting thread go on.
void force_barriers(Grid& grid, Block& block);

}  // namespace cudalabs::sim
