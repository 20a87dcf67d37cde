// kind: barrier-divergence
// The spare threads of the last block return early and never reach the barrier that the others wait
// at.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void subtract_block_first(int* v, int n) {
  __shared__ int first;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef FIXED
  // the spare threads stay until after the barrier
#else
  if (i >= n) return;  // <- here
#endif
  if (threadIdx.x == 0) first = v[i];
  __syncthreads();  // <- here
  if (i < n) v[i] -= first;
}

int main() {
  const int n = 1000;
  std::vector<int> h(n);
  for (int i = 0; i < n; i++)
    h[i] = 500 + i;
  int* d;
  cudaMalloc(&d, n * sizeof(int));
  cudaMemcpy(d, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  subtract_block_first<<<(n + 255) / 256, 256>>>(d, n);
  cudaMemcpy(h.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = true;
  for (int i = 0; i < n; i++)
    ok = ok && h[i] == i % 256;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
