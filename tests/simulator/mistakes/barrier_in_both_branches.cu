// kind: barrier-divergence
// Even and odd threads each wait at their own __syncthreads instead of at the same one.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void sum_and_difference(int* v) {
  __shared__ int evens[64], odds[64];
  int i = blockIdx.x * blockDim.x + threadIdx.x, pair = threadIdx.x / 2;
#ifdef FIXED
  (i % 2 == 0 ? evens : odds)[pair] = v[i];
  __syncthreads();
  v[i] = i % 2 == 0 ? v[i] + odds[pair] : v[i] - evens[pair];
#else
  if (i % 2 == 0) {
    evens[pair] = v[i];
    __syncthreads();  // <- here
    v[i] += odds[pair];
  } else {
    odds[pair] = v[i];
    __syncthreads();  // <- here
    v[i] -= evens[pair];
  }
#endif
}

int main() {
  const int n = 1024;
  std::vector<int> h(n);
  for (int i = 0; i < n; i++)
    h[i] = i;
  int* d;
  cudaMalloc(&d, n * sizeof(int));
  cudaMemcpy(d, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  sum_and_difference<<<n / 128, 128>>>(d);
  cudaMemcpy(h.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = true;
  for (int i = 0; i < n; i++)
    ok = ok && h[i] == (i % 2 == 0 ? 2 * i + 1 : 1);
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
