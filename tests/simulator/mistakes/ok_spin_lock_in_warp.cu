// kind: none
// Nothing is wrong: lanes of one warp take turns at a fenced spin lock, which is safe on Volta and
// later.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void locked_sum(int* lock, volatile int* total, int n) {
  int mine = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    mine += i;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total = *total + mine;
  __threadfence();
  atomicExch(lock, 0);
}

int main() {
  const int n = 1000;
  int *d_lock, *d_total, total = 0;
  cudaMalloc(&d_lock, sizeof(int));
  cudaMalloc(&d_total, sizeof(int));
  cudaMemset(d_lock, 0, sizeof(int));
  cudaMemset(d_total, 0, sizeof(int));
  locked_sum<<<2, 32>>>(d_lock, d_total, n);
  cudaMemcpy(&total, d_total, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_lock);
  cudaFree(d_total);
  bool ok = total == n * (n - 1) / 2;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
