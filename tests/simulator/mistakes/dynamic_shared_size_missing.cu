// kind: shared-out-of-bounds
// The launch leaves out the size of dynamic shared memory, so the extern array has no room at all.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void reverse_each_block(int* v) {
  extern __shared__ int stash[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  stash[threadIdx.x] = v[i];  // <- here
  __syncthreads();
  v[i] = stash[blockDim.x - 1 - threadIdx.x];
}

int main() {
  const int n = 2048, threads = 512;
  std::vector<int> h(n);
  for (int i = 0; i < n; i++)
    h[i] = i % threads;
  int* d;
  cudaMalloc(&d, n * sizeof(int));
  cudaMemcpy(d, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
#ifdef FIXED
  reverse_each_block<<<n / threads, threads, threads * sizeof(int)>>>(d);
#else
  reverse_each_block<<<n / threads, threads>>>(d);
#endif
  cudaMemcpy(h.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = true;
  for (int i = 0; i < n; i++)
    ok = ok && h[i] == threads - 1 - i % threads;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
