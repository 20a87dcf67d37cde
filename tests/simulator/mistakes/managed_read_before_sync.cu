// kind: missing-sync
// The host reads managed memory right after the launch, without waiting for the kernel.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void add_index(int* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] += i;
}

int main() {
  const int n = 50000;
  int* v;
  cudaMallocManaged(&v, n * sizeof(int));
  for (int i = 0; i < n; i++)
    v[i] = 5;
  add_index<<<(n + 255) / 256, 256>>>(v, n);
#ifdef FIXED
  cudaDeviceSynchronize();
#else
  // the launch is assumed to have finished
#endif
  bool ok = true;
  for (int i = n - 1; i >= 0; i--)
    ok = ok && v[i] == 5 + i;  // <- here
  cudaFree(v);
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
