// kind: shared-alias
// Two extern __shared__ arrays start at the same address, so filling the second overwrites the
// first.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void mirrored_profit(int* profit) {
  int t = threadIdx.x;
  extern __shared__ int income[];
#ifdef FIXED
  int* cost = income + blockDim.x;
#else
  extern __shared__ int cost[];
#endif
  income[t] = 10 * t;
  cost[t] = 3 * t;  // <- here
  __syncthreads();
  int other = blockDim.x - 1 - t;
  profit[t] = income[other] - cost[other];
}

int main() {
  const int n = 128;
  int *d, h[n] = {};
  cudaMalloc(&d, sizeof(h));
  mirrored_profit<<<1, n, 2 * n * sizeof(int)>>>(d);
  cudaMemcpy(h, d, sizeof(h), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = true;
  for (int t = 0; t < n; t++)
    ok = ok && h[t] == 7 * (n - 1 - t);
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
