// kind: none
// Nothing is wrong: many threads store to the flag, but they all store the same value and none
// reads it.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void any_negative(const int* v, int* found, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && v[i] < 0) *found = 1;
}

int main() {
  const int n = 5000;
  std::vector<int> h(n);
  for (int i = 0; i < n; i++)
    h[i] = i % 3 - 1;
  int *d_v, *d_found, found = 0;
  cudaMalloc(&d_v, n * sizeof(int));
  cudaMalloc(&d_found, sizeof(int));
  cudaMemcpy(d_v, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(d_found, 0, sizeof(int));
  any_negative<<<(n + 255) / 256, 256>>>(d_v, d_found, n);
  cudaMemcpy(&found, d_found, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_v);
  cudaFree(d_found);
  bool ok = found == 1;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
