// Estimates how often warps wait for global memory. A warp does not wait at a load, but where it
// first uses the value, so loads that come before any use are on their way together.
#pragma once

#include "machine/grid.h"
#include "profiling/traffic.h"

namespace cudalabs::sim {

struct LoadWaits {
  double waits = 0;
  double instructions_meanwhile = 0;  // between a load and the wait for it, summed over waits
};

LoadWaits count_load_waits(const Grid& grid, const TrafficRecorder& traffic);

}  // namespace cudalabs::sim
