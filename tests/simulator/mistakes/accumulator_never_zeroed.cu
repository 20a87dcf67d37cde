// kind: uninitialized
// The counter comes straight from cudaMalloc and is added to without ever being set to zero.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void count_multiples(int* count, int divisor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i % divisor == 0) atomicAdd(count, 1);  // <- here
}

int main() {
  const int n = 7000;
  int* d_count;
  cudaMalloc(&d_count, sizeof(int));
#ifdef FIXED
  cudaMemset(d_count, 0, sizeof(int));
#else
  // new memory is assumed to hold zero
#endif
  count_multiples<<<(n + 255) / 256, 256>>>(d_count, 7, n);
  int count = 0;
  cudaMemcpy(&count, d_count, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_count);
  bool ok = count == n / 7;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
