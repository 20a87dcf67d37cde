// kind: device-pointer-on-host
// The host dereferences a cudaMalloc pointer instead of copying the result back.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void largest_remainder(int* best, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicMax(best, i % 97);
}

int main() {
  const int n = 5000;
  int *d_best, best = 0;
  cudaMalloc(&d_best, sizeof(int));
  cudaMemset(d_best, 0, sizeof(int));
  largest_remainder<<<(n + 255) / 256, 256>>>(d_best, n);
  cudaDeviceSynchronize();
#ifdef FIXED
  cudaMemcpy(&best, d_best, sizeof(int), cudaMemcpyDeviceToHost);
#else
  best = *d_best;  // <- here
#endif
  cudaFree(d_best);
  bool ok = best == 96;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
