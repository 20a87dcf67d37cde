// kind: out-of-bounds
// The grid is rounded up to 1024 threads and nothing stops the 24 spare ones from writing past the
// array.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void squares(int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef FIXED
  if (i < n) out[i] = i * i;
#else
  out[i] = i * i;  // <- here
#endif
}

int main() {
  const int n = 1000;
  std::vector<int> h(n);
  int* d;
  cudaMalloc(&d, n * sizeof(int));
  squares<<<(n + 255) / 256, 256>>>(d, n);
  cudaMemcpy(h.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = true;
  for (int i = 0; i < n; i++)
    ok = ok && h[i] == i * i;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
