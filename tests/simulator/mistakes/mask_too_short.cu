// kind: warp-mask
// The mask has six f's instead of eight, so lanes 24 to 31 call a shuffle that does not name them.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void copy_leader(int* v) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef FIXED
  v[i] = __shfl_sync(0xffffffff, v[i], 0);
#else
  v[i] = __shfl_sync(0xffffff, v[i], 0);  // <- here
#endif
}

int main() {
  const int n = 1024;
  std::vector<int> h(n);
  for (int i = 0; i < n; i++)
    h[i] = i;
  int* d;
  cudaMalloc(&d, n * sizeof(int));
  cudaMemcpy(d, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  copy_leader<<<n / 128, 128>>>(d);
  cudaMemcpy(h.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = true;
  for (int i = 0; i < n; i++)
    ok = ok && h[i] == i / 32 * 32;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
