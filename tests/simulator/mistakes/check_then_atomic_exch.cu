// kind: global-race
// Each thread compares with a plain read and then stores with atomicExch, so a worse bid can
// replace a better one.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void highest_bid(int* best, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int bid = 1 + (i * 7919) % n;
#ifdef FIXED
  atomicMax(best, bid);
#else
  if (bid > *best) atomicExch(best, bid);  // <- here
#endif
}

int main() {
  const int n = 10000;
  int *d_best, best = 0;
  cudaMalloc(&d_best, sizeof(int));
  cudaMemset(d_best, 0, sizeof(int));
  highest_bid<<<(n + 255) / 256, 256>>>(d_best, n);
  cudaMemcpy(&best, d_best, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_best);
  bool ok = best == n;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
