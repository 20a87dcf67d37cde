// kind: none
// Nothing is wrong: two extern __shared__ names use separate parts of the buffer, and a third
// reuses it after a barrier.
#include <cuda_runtime.h>

#include <cstdio>

__device__ int block_sum(int value) {
  extern __shared__ int partial[];
  partial[threadIdx.x] = value;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  __syncthreads();
  return partial[0];
}

__global__ void bill(int* total) {
  extern __shared__ float price[];
  extern __shared__ unsigned char bytes[];
  int n = blockDim.x, t = threadIdx.x;
  int* quantity = reinterpret_cast<int*>(price + n);
  unsigned char* wanted = bytes + n * (sizeof(float) + sizeof(int));
  price[t] = t;
  quantity[t] = 2;
  wanted[t] = t % 2;
  __syncthreads();
  int other = n - 1 - t;
  int line = wanted[other] ? (int)price[other] * quantity[other] : 0;
  __syncthreads();
  int sum = block_sum(line);
  if (t == 0) *total = sum;
}

int main() {
  const int n = 128;
  int *d_total, total = 0;
  cudaMalloc(&d_total, sizeof(int));
  bill<<<1, n, n*(sizeof(float) + sizeof(int) + 1)>>>(d_total);
  cudaMemcpy(&total, d_total, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_total);
  bool ok = total == 2 * 64 * 64;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
