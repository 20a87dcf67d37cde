// kind: memset-value
// cudaMemset is used to set floats to 1, but it sets every byte to 1, which makes each float
// about 2.4e-38.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void add_interest(float* balance, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) balance[i] *= 1.25f;
}

int main() {
  const int n = 1000;
  std::vector<float> h(n, 1.0f);
  float* d;
  cudaMalloc(&d, n * sizeof(float));
#ifdef FIXED
  cudaMemcpy(d, h.data(), n * sizeof(float), cudaMemcpyHostToDevice);
#else
  cudaMemset(d, 1.0f, n * sizeof(float));  // <- here
#endif
  add_interest<<<(n + 255) / 256, 256>>>(d, n);
  cudaMemcpy(h.data(), d, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = true;
  for (float b : h)
    ok = ok && b == 1.25f;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
