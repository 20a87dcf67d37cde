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
  // BEGIN SOLUTION
  const int t = threadIdx.x;
  if (t < 4) out[t] = fminf(in[t], in[t + 4]);
  // END SOLUTION
}

// Launched as <<<2, 4>>>, with n = 20. `out` has an element for each thread.
__global__ void count_of_share(const float* in, int n, float limit, int* out) {
  // TODO(2): Each thread goes through its share of `in` in a grid-stride loop, and stores how many
  // of those values are above `limit`.
  // BEGIN SOLUTION
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int stride = gridDim.x * blockDim.x;
  int count = 0;
  for (int i = first; i < n; i += stride) {
    if (in[i] > limit) ++count;
  }
  out[first] = count;
  // END SOLUTION
}

// Launched as <<<1, 16>>>. `in` has 16 elements.
__global__ void smallest_by_tree(const float* in, float* out) {
  // TODO(3): Find the smallest with a tree in shared memory. One thread stores it in out[0].
  // BEGIN SOLUTION
  __shared__ float tile[16];
  const int t = threadIdx.x;
  tile[t] = in[t];
  __syncthreads();
  for (int distance = 8; distance > 0; distance /= 2) {
    if (t < distance) tile[t] = fminf(tile[t], tile[t + distance]);
    __syncthreads();
  }
  if (t == 0) out[0] = tile[0];
  // END SOLUTION
}

// Launched as <<<1, 32>>>. Both arrays have 32 elements.
__global__ void step_to_next_lane(const float* in, float* out) {
  // TODO(4): Store the next element minus the thread's own; the last thread stores 0. A thread may
  // read only its own element of `in`, and no shared memory.
  // BEGIN SOLUTION
  const int lane = threadIdx.x;
  const float own = in[lane];
  out[lane] = __shfl_down_sync(0xffffffff, own, 1) - own;
  // END SOLUTION
}

// Launched as <<<1, 32>>>, with n = 20. `in` has n elements.
__global__ void smallest_in_warp(const float* in, int n, float* out) {
  // TODO(5): Find the smallest with shuffles alone. One thread stores it in out[0].
  // BEGIN SOLUTION
  const int lane = threadIdx.x;
  float smallest = lane < n ? in[lane] : INFINITY;
  for (int distance = 16; distance > 0; distance /= 2) {
    smallest = fminf(smallest, __shfl_down_sync(0xffffffff, smallest, distance));
  }
  if (lane == 0) out[0] = smallest;
  // END SOLUTION
}

// Launched as <<<1, 64>>>, which is two warps. `in` has 64 elements.
__global__ void smallest_in_block(const float* in, float* out) {
  // TODO(6): Find the smallest. Only one value from each warp may go through shared memory. One
  // thread stores the result in out[0].
  // BEGIN SOLUTION
  __shared__ float of_warp[2];
  const int t = threadIdx.x;
  float smallest = in[t];
  for (int distance = 16; distance > 0; distance /= 2) {
    smallest = fminf(smallest, __shfl_down_sync(0xffffffff, smallest, distance));
  }
  if (t % 32 == 0) of_warp[t / 32] = smallest;
  __syncthreads();
  if (t == 0) out[0] = fminf(of_warp[0], of_warp[1]);
  // END SOLUTION
}
