// kind: global-race
// Every block adds to one global counter with atomicAdd_block, which is atomic only among the
// threads of one block.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void count_threads(int* count) {
#ifdef FIXED
  atomicAdd(count, 1);
#else
  atomicAdd_block(count, 1);  // <- here
#endif
}

int main() {
  const int blocks = 64, threads = 128;
  int *d_count, count = 0;
  cudaMalloc(&d_count, sizeof(int));
  cudaMemset(d_count, 0, sizeof(int));
  count_threads<<<blocks, threads>>>(d_count);
  cudaMemcpy(&count, d_count, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_count);
  bool ok = count == blocks * threads;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
