// Practice for lab 10: write the body of each kernel, in order. The grader launches them, as the
// comments say. It sets every count and total in global memory to 0 first.
//
//   scripts/lab practice 10

#include <cuda_runtime.h>

// Launched as <<<3, 4>>>, with n = 10.
__global__ void count_large(const int* in, int n, int* count) {
  // TODO(1): Count the elements that are above 4, in count[0]. Give each thread one element.
  // BEGIN SOLUTION
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] > 4) atomicAdd(&count[0], 1);
  // END SOLUTION
}

// Launched as <<<3, 4>>>, with n = 10. Sale i was made in shop shops[i], for prices[i]. There are 4
// shops, numbered from 0.
__global__ void total_by_shop(const int* shops, const int* prices, int n, int* totals) {
  // TODO(2): Add up each shop's sales in `totals`. Give each thread one sale.
  // BEGIN SOLUTION
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&totals[shops[i]], prices[i]);
  // END SOLUTION
}

// Launched as <<<3, 4>>>, with n = 10. `out` has just enough room.
__global__ void collect_even(const int* in, int n, int* count, int* out) {
  // TODO(3): Copy the even elements to `out`, in any order and with no gaps, and count them in
  // count[0]. Use the value that an atomic returns.
  // BEGIN SOLUTION
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] % 2 == 0) {
    const int place = atomicAdd(&count[0], 1);
    out[place] = in[i];
  }
  // END SOLUTION
}

// Launched as <<<2, 8>>>. `in` has 16 elements.
__global__ void count_in_block(const int* in, int* count) {
  // TODO(4): Count the elements that are above 4, as before. But each block counts in shared
  // memory, and then makes only one atomic on count[0].
  // BEGIN SOLUTION
  __shared__ int block_count;
  if (threadIdx.x == 0) block_count = 0;
  __syncthreads();
  if (in[blockIdx.x * blockDim.x + threadIdx.x] > 4) atomicAdd(&block_count, 1);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(&count[0], block_count);
  // END SOLUTION
}

// Launched as <<<2, 4>>>, with n = 24. There are 6 shops, so a block has fewer threads than totals.
__global__ void total_privately(const int* shops, const int* prices, int n, int* totals) {
  // TODO(5): Add up each shop's sales, as before, but with a private copy of the totals for each
  // block.
  // BEGIN SOLUTION
  constexpr int kShops = 6;
  __shared__ int block_totals[kShops];
  for (int shop = threadIdx.x; shop < kShops; shop += blockDim.x) {
    block_totals[shop] = 0;
  }
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&block_totals[shops[i]], prices[i]);
  }
  __syncthreads();
  for (int shop = threadIdx.x; shop < kShops; shop += blockDim.x) {
    atomicAdd(&totals[shop], block_totals[shop]);
  }
  // END SOLUTION
}
