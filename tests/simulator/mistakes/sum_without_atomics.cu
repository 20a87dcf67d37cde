// kind: global-race
// Every thread adds to the same total with a plain +=, so most of the updates are lost.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void sum_of_squares(const int* v, int* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
#ifdef FIXED
  atomicAdd(total, v[i] * v[i]);
#else
  *total += v[i] * v[i];  // <- here
#endif
}

int main() {
  const int n = 10000;
  std::vector<int> h(n, 3);
  int *d_v, *d_total, total = 0;
  cudaMalloc(&d_v, n * sizeof(int));
  cudaMalloc(&d_total, sizeof(int));
  cudaMemcpy(d_v, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(d_total, 0, sizeof(int));
  sum_of_squares<<<(n + 255) / 256, 256>>>(d_v, d_total, n);
  cudaMemcpy(&total, d_total, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_v);
  cudaFree(d_total);
  bool ok = total == 9 * n;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
