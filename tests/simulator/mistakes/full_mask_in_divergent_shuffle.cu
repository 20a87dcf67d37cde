// kind: warp-mask
// The shuffle names all 32 lanes, but in the last warp only 8 get past the guard, and they read
// from the absent ones.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void total(const int* in, int* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef FIXED
  int v = i < n ? in[i] : 0;
#else
  if (i >= n) return;
  int v = in[i];
#endif
  for (int gap = 16; gap > 0; gap /= 2)
    v += __shfl_down_sync(0xffffffff, v, gap);   // <- here
  if (threadIdx.x % 32 == 0) atomicAdd(sum, v);  // <- here
}

int main() {
  const int n = 1000;
  std::vector<int> h(n, 2);
  int *d_in, *d_sum, sum = 0;
  cudaMalloc(&d_in, n * sizeof(int));
  cudaMalloc(&d_sum, sizeof(int));
  cudaMemcpy(d_in, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(d_sum, 0, sizeof(int));
  total<<<(n + 255) / 256, 256>>>(d_in, d_sum, n);
  cudaMemcpy(&sum, d_sum, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_in);
  cudaFree(d_sum);
  bool ok = sum == 2 * n;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
