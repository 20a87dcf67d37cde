// Traces the address of each write back through the registers, to the values that it was made from.
#pragma once

#include "machine/program.h"

namespace cudalabs::sim {

// Adds the routine's writes to `program.written_pointers`, but for those that are plainly to shared
// or private memory.
void trace_written_pointers(const Routine& routine, Program& program);

}  // namespace cudalabs::sim
