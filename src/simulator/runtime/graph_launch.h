// Queues the work of an executable graph.
#pragma once

#include "runtime/runtime.h"

namespace cudalabs::sim {

// The nodes are ordered by their edges alone, so the checks between streams find a missing edge.
void launch_graph(Runtime& runtime, ExecutableGraph& graph, Stream& stream);

}  // namespace cudalabs::sim
