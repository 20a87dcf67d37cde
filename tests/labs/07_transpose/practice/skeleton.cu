// Practice for lab 07: write the body of each kernel, in order. The grader launches them, as the
// comments say. A matrix is stored row after row. A row of 8 floats is exactly one sector.
//
//   scripts/lab practice 07

#include <cuda_runtime.h>

// Launched as <<<1, 8>>>. The matrices are 8 x 8.
__global__ void double_all(const float* in, float* out) {
  // TODO(1): Double every element. Each thread takes 8 of them, in a loop. Choose which, so that
  // every request is coalesced.
}

// Launched as <<<1, 8>>>. Both arrays have 8 elements.
__global__ void reverse_by_tile(const float* in, float* out) {
  // TODO(2): `out` is `in` backwards. Thread t may touch only in[t] and out[t], so pass the values
  // through shared memory.
}

// Launched as <<<3, 4>>>, with n = 10. Both arrays have n elements.
__global__ void swap_pairs(const float* in, float* out, int n) {
  // TODO(3): Swap each pair, through shared memory: 1 2 3 4 gives 2 1 4 3. Each block has a tile of
  // its own, and the last tile is not full.
}

// Launched as <<<1, dim3(8, 8)>>>. The matrices are 8 x 8.
__global__ void turn_right(const float* in, float* out) {
  // TODO(4): Turn the matrix a quarter turn: out[row][column] is in[7 - column][row]. Both the
  // loads and the stores must be coalesced.
}

// Launched as <<<1, 8>>>. `in` is 8 x 8, and `out` has 8 elements.
__global__ void largest_in_rows(const float* in, float* out) {
  // TODO(5): Store the largest element of each row. Load the matrix into a tile with coalesced
  // requests, and read the tile with no bank conflict.
}
