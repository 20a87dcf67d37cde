// What the simulator lacks must be named, with its line, and must not stop the rest of a file.

#include "case.h"

__global__ void fetch(cudaTextureObject_t texture, float* out) {
  *out = texture != 0 ? tex1Dfetch<float>(texture, 0) : 7;  // <- texture_in_a_kernel
}

CASE(texture_in_a_kernel, "unsupported", "textures") {
  Array<float> out(1);
  fetch<<<1, 1>>>(1, out);
}

CORRECT(instruction_that_is_never_reached) {
  Array<float> out(1);
  fetch<<<1, 1>>>(0, out);
  REQUIRE(out.at(0) == 7);
}

CASE(texture_on_the_host, "unsupported", "textures (cudaCreateTextureObject)") {
  cudaCreateTextureObject(nullptr, nullptr, nullptr, nullptr);  // <- texture_on_the_host
}

CASE(memory_of_another_process, "unsupported", "runtime API (cudaIpcCloseMemHandle)") {
  cudaIpcCloseMemHandle(nullptr);  // <- memory_of_another_process
}
