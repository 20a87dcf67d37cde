// Practice for lab 07: write the body of each kernel, in order. The grader launches them, as the
// comments say. A matrix is stored row after row. A row of 8 floats is exactly one sector.
//
//   scripts/lab practice 07

#include <cuda_runtime.h>

// Launched as <<<1, 8>>>. The matrices are 8 x 8.
__global__ void double_all(const float* in, float* out) {
  // TODO(1): Double every element. Each thread takes 8 of them, in a loop. Choose which, so that
  // every request is coalesced.
  // BEGIN SOLUTION
  for (int row = 0; row < 8; ++row) {
    out[row * 8 + threadIdx.x] = 2.0F * in[row * 8 + threadIdx.x];
  }
  // END SOLUTION
}

// Launched as <<<1, 8>>>. Both arrays have 8 elements.
__global__ void reverse_by_tile(const float* in, float* out) {
  // TODO(2): `out` is `in` backwards. Thread t may touch only in[t] and out[t], so pass the values
  // through shared memory.
  // BEGIN SOLUTION
  __shared__ float tile[8];
  const int t = threadIdx.x;
  tile[t] = in[t];
  __syncthreads();
  out[t] = tile[7 - t];
  // END SOLUTION
}

// Launched as <<<3, 4>>>, with n = 10. Both arrays have n elements.
__global__ void swap_pairs(const float* in, float* out, int n) {
  // TODO(3): Swap each pair, through shared memory: 1 2 3 4 gives 2 1 4 3. Each block has a tile of
  // its own, and the last tile is not full.
  // BEGIN SOLUTION
  __shared__ float tile[4];
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  if (i < n) tile[t] = in[i];
  __syncthreads();
  if (i < n) out[i] = tile[t % 2 == 0 ? t + 1 : t - 1];
  // END SOLUTION
}

// Launched as <<<1, dim3(8, 8)>>>. The matrices are 8 x 8.
__global__ void turn_right(const float* in, float* out) {
  // TODO(4): Turn the matrix a quarter turn: out[row][column] is in[7 - column][row]. Both the
  // loads and the stores must be coalesced.
  // BEGIN SOLUTION
  __shared__ float tile[8][8];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  tile[y][x] = in[y * 8 + x];
  __syncthreads();
  out[y * 8 + x] = tile[7 - x][y];
  // END SOLUTION
}

// Launched as <<<1, 8>>>. `in` is 8 x 8, and `out` has 8 elements.
__global__ void largest_in_rows(const float* in, float* out) {
  // TODO(5): Store the largest element of each row. Load the matrix into a tile with coalesced
  // requests, and read the tile with no bank conflict.
  // BEGIN SOLUTION
  __shared__ float tile[8][8 + 1];
  const int t = threadIdx.x;
  for (int row = 0; row < 8; ++row) {
    tile[row][t] = in[row * 8 + t];
  }
  __syncthreads();
  float largest = tile[t][0];
  for (int column = 1; column < 8; ++column) {
    largest = fmaxf(largest, tile[t][column]);
  }
  out[t] = largest;
  // END SOLUTION
}
