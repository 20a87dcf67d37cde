// kind: bad-copy
// The copy back lists the device buffer as the destination and the host array as the source.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void to_fahrenheit(float* t, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) t[i] = t[i] * 9.0f / 5.0f + 32.0f;
}

int main() {
  const int n = 2500;
  std::vector<float> h(n, 100.0f);
  float* d;
  cudaMalloc(&d, n * sizeof(float));
  cudaMemcpy(d, h.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  to_fahrenheit<<<(n + 255) / 256, 256>>>(d, n);
#ifdef FIXED
  cudaMemcpy(h.data(), d, n * sizeof(float), cudaMemcpyDeviceToHost);
#else
  cudaMemcpy(d, h.data(), n * sizeof(float), cudaMemcpyDeviceToHost);  // <- here
#endif
  cudaFree(d);
  bool ok = true;
  for (float t : h)
    ok = ok && t > 211.9f && t < 212.1f;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
