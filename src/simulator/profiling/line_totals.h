// Adds up what a launch's instructions cost, for each line of the user's.
#pragma once

#include <map>
#include <string>

#include "machine/grid.h"
#include "profiling/traffic.h"

namespace cudalabs::sim {

// By file and line number. Code that has no line of the user's is under line 0.
std::map<std::pair<std::string, int>, LineCosts> costs_by_line(const Grid& grid,
                                                               const TrafficRecorder& traffic);

}  // namespace cudalabs::sim
