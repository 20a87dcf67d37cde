// kind: out-of-bounds
// sizeof is applied to a pointer, so the device buffer has 8 bytes rather than room for the whole
// array.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void odd_numbers(int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * i + 1;  // <- here
}

void fill_on_gpu(int* values, int n) {
#ifdef FIXED
  size_t bytes = n * sizeof(*values);
#else
  size_t bytes = sizeof(values);
#endif
  int* d;
  cudaMalloc(&d, bytes);
  odd_numbers<<<(n + 255) / 256, 256>>>(d, n);
  cudaMemcpy(values, d, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d);
}

int main() {
  const int n = 1000;
  int values[n] = {};
  fill_on_gpu(values, n);
  bool ok = true;
  for (int i = 0; i < n; i++)
    ok = ok && values[i] == 2 * i + 1;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
