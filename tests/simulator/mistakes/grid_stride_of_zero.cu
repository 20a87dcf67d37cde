// kind: endless-loop
// The stride uses blockIdx instead of gridDim, so block 0 steps by zero and never leaves the loop.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void total(const unsigned* in, unsigned* sum, int n) {
#ifdef FIXED
  int stride = gridDim.x * blockDim.x;
#else
  int stride = blockIdx.x * blockDim.x;
#endif
  int start = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = start; i < n; i += stride) {  // <- here
    atomicAdd(sum, in[i]);
  }
}

int main() {
  const int n = 5000;
  std::vector<unsigned> h(n, 4);
  unsigned *d_in, *d_sum, sum = 0;
  cudaMalloc(&d_in, n * sizeof(unsigned));
  cudaMalloc(&d_sum, sizeof(unsigned));
  cudaMemcpy(d_in, h.data(), n * sizeof(unsigned), cudaMemcpyHostToDevice);
  cudaMemset(d_sum, 0, sizeof(unsigned));
  total<<<4, 128>>>(d_in, d_sum, n);
  cudaMemcpy(&sum, d_sum, sizeof(unsigned), cudaMemcpyDeviceToHost);
  cudaFree(d_in);
  cudaFree(d_sum);
  bool ok = sum == 4 * n;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
