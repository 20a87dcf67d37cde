// kind: wrong-result
// The copy back is given the number of elements instead of bytes, so only a quarter of the results
// arrive.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void add_tax(int* price, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) price[i] += price[i] / 5;
}

int main() {
  const int n = 4000;
  std::vector<int> h(n, 100);
  int* d;
  cudaMalloc(&d, n * sizeof(int));
  cudaMemcpy(d, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  add_tax<<<(n + 255) / 256, 256>>>(d, n);
#ifdef FIXED
  cudaMemcpy(h.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
#else
  cudaMemcpy(h.data(), d, n, cudaMemcpyDeviceToHost);  // <- here
#endif
  cudaFree(d);
  bool ok = true;
  for (int p : h)
    ok = ok && p == 120;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
