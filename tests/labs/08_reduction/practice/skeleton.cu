// Practice for lab 08: write the body of each kernel, in order. The grader launches them, as the
// comments say. Most of them look for the smallest value: the operation is fminf, and its identity
// is INFINITY.
//
//   scripts/lab practice 08

#include <cuda_runtime.h>

// Launched as <<<1, 8>>>. `in` has 8 elements, and `out` has 4.
__global__ void fold_in_half(const float* in, float* out) {
  // TODO(1): Do one step of a tree. Each element of `out` is the smaller of two: one from the lower
  // half of `in`, and the one 4 places above it.
}

// Launched as <<<2, 4>>>, with n = 20. `out` has an element for each thread.
__global__ void count_of_share(const float* in, int n, float limit, int* out) {
  // TODO(2): Each thread goes through its share of `in` in a grid-stride loop, and stores how many
  // of those values are above `limit`.
}

// Launched as <<<1, 16>>>. `in` has 16 elements.
__global__ void smallest_by_tree(const float* in, float* out) {
  // TODO(3): Find the smallest with a tree in shared memory. One thread stores it in out[0].
}

// Launched as <<<1, 32>>>. Both arrays have 32 elements.
__global__ void step_to_next_lane(const float* in, float* out) {
  // TODO(4): Store the next element minus the thread's own; the last thread stores 0. A thread may
  // read only its own element of `in`, and no shared memory.
}

// Launched as <<<1, 32>>>, with n = 20. `in` has n elements.
__global__ void smallest_in_warp(const float* in, int n, float* out) {
  // TODO(5): Find the smallest with shuffles alone. One thread stores it in out[0].
}

// Launched as <<<1, 64>>>, which is two warps. `in` has 64 elements.
__global__ void smallest_in_block(const float* in, float* out) {
  // TODO(6): Find the smallest. Only one value from each warp may go through shared memory. One
  // thread stores the result in out[0].
}
