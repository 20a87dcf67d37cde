#include <cuda_runtime.h>

#include "vector_add.h"

void add_on_cpu(const float* a, const float* b, float* sum, int n) {
  // TODO(1): Add the vectors with an ordinary loop.
}

__global__ void add(const float* a, const float* b, float* sum, int n) {
  // TODO(2): Give each thread one element. The grid may hold more threads than elements.
}

void launch_add(const float* a, const float* b, float* sum, int n) {
  // TODO(3): Launch the kernel with enough blocks for n elements. A grid of 0 blocks is an error.
}

void add_on_gpu(const float* a, const float* b, float* sum, int n) {
  // TODO(4): Allocate the three arrays on the device, copy the inputs in, call launch_add, copy
  // the result out, and free the arrays. Checking each step for errors is the subject of lab 05.
}
