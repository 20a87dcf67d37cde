// kind: host-pointer-on-device
// The struct is copied to the device, but the pointer inside it still points at host memory.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

struct Series {
  int n;
  int* values;
};

__global__ void negate(const Series* s, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < s->n) out[i] = -s->values[i];  // <- here
}

int main() {
  const int n = 2000;
  std::vector<int> in(n, 8), out(n);
  int *d_values, *d_out;
  Series* d_series;
  cudaMalloc(&d_values, n * sizeof(int));
  cudaMalloc(&d_out, n * sizeof(int));
  cudaMalloc(&d_series, sizeof(Series));
  cudaMemcpy(d_values, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
#ifdef FIXED
  Series series = {n, d_values};
#else
  Series series = {n, in.data()};
#endif
  cudaMemcpy(d_series, &series, sizeof(Series), cudaMemcpyHostToDevice);
  negate<<<(n + 255) / 256, 256>>>(d_series, d_out);
  cudaMemcpy(out.data(), d_out, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_values);
  cudaFree(d_out);
  cudaFree(d_series);
  bool ok = true;
  for (int x : out)
    ok = ok && x == -8;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
