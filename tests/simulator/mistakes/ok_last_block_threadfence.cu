// kind: none
// Nothing is wrong: fences and an atomic ticket make every partial sum visible to the block that
// finishes last.
#include <cuda_runtime.h>

#include <cstdio>

__device__ unsigned finished = 0;

__global__ void sum_of_indices(volatile int* partial, int* total) {
  __shared__ int block_sum;
  if (threadIdx.x == 0) block_sum = 0;
  __syncthreads();
  atomicAdd(&block_sum, blockIdx.x * blockDim.x + threadIdx.x);
  __syncthreads();
  if (threadIdx.x != 0) return;
  partial[blockIdx.x] = block_sum;
  __threadfence();
  if (atomicAdd(&finished, 1) == gridDim.x - 1) {
    __threadfence();
    int sum = 0;
    for (int b = 0; b < gridDim.x; b++)
      sum += partial[b];
    *total = sum;
  }
}

int main() {
  const int n = 4096, blocks = n / 128;
  int *d_partial, *d_total, total = 0;
  cudaMalloc(&d_partial, blocks * sizeof(int));
  cudaMalloc(&d_total, sizeof(int));
  sum_of_indices<<<blocks, 128>>>(d_partial, d_total);
  cudaMemcpy(&total, d_total, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_partial);
  cudaFree(d_total);
  bool ok = total == n * (n - 1) / 2;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
