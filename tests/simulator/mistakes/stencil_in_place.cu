// kind: global-race
// The stencil writes into the array it reads from, so a thread may see its neighbour's new value.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void blur_ring(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int sum = in[(i + n - 1) % n] + in[i] + in[(i + 1) % n];  // <- here
  out[i] = sum / 3;                                         // <- here
}

int main() {
  const int n = 65536;
  std::vector<int> before(n), after(n);
  for (int i = 0; i < n; i++)
    before[i] = i % 2 * 90;
  int *d_in, *d_out;
  cudaMalloc(&d_in, n * sizeof(int));
  cudaMemcpy(d_in, before.data(), n * sizeof(int), cudaMemcpyHostToDevice);
#ifdef FIXED
  cudaMalloc(&d_out, n * sizeof(int));
#else
  d_out = d_in;  // saves a buffer
#endif
  blur_ring<<<n / 256, 256>>>(d_in, d_out, n);
  cudaMemcpy(after.data(), d_out, n * sizeof(int), cudaMemcpyDeviceToHost);
  if (d_out != d_in) cudaFree(d_out);
  cudaFree(d_in);
  bool ok = true;
  for (int i = 0; i < n; i++)
    ok = ok && after[i] == (i % 2 ? 30 : 60);
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
