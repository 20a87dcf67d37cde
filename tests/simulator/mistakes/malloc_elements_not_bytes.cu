// kind: out-of-bounds
// cudaMalloc is given the number of elements instead of the number of bytes, so the kernel overruns
// the buffer.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void timestamps(double* t, double step, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) t[i] = i * step;  // <- here
}

int main() {
  const int n = 4096;
  std::vector<double> h(n);
  double* d;
#ifdef FIXED
  cudaMalloc(&d, n * sizeof(double));
#else
  cudaMalloc(&d, n);
#endif
  timestamps<<<n / 256, 256>>>(d, 0.25, n);
  cudaMemcpy(h.data(), d, n * sizeof(double), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = true;
  for (int i = 0; i < n; i++)
    ok = ok && h[i] == i * 0.25;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
