// What the simulator lacks must be named, with its line, and must not stop the rest of a file.

#include "case.h"

__global__ void signal_profiler(bool signals, float* out) {
  if (signals) __prof_trigger(0);  // <- rare_instruction
  *out = 7;
}

CASE(rare_instruction, "unsupported", "the PTX instruction pmevent") {
  Array<float> out(1);
  signal_profiler<<<1, 1>>>(true, out);
}

CORRECT(instruction_that_is_never_reached) {
  Array<float> out(1);
  signal_profiler<<<1, 1>>>(false, out);
  REQUIRE(out.at(0) == 7);
}

CASE(memory_of_another_process, "unsupported", "runtime API (cudaIpcCloseMemHandle)") {
  cudaIpcCloseMemHandle(nullptr);  // <- memory_of_another_process
}
