#include <cuda_runtime.h>

#include "vector_add.h"

void add_on_cpu(const float* a, const float* b, float* sum, int n) {
  // TODO(1): Add the vectors with an ordinary loop.
  // BEGIN SOLUTION
  for (int i = 0; i < n; ++i) {
    sum[i] = a[i] + b[i];
  }
  // END SOLUTION
}

__global__ void add(const float* a, const float* b, float* sum, int n) {
  // TODO(2): Give each thread one element. The grid may hold more threads than elements.
  // BEGIN SOLUTION
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
  // END SOLUTION
}

void launch_add(const float* a, const float* b, float* sum, int n) {
  // TODO(3): Launch the kernel with enough blocks for n elements. A grid of 0 blocks is an error.
  // BEGIN SOLUTION
  if (n == 0) return;
  constexpr int kThreadsPerBlock = 256;
  const int blocks = (n + kThreadsPerBlock - 1) / kThreadsPerBlock;
  add<<<blocks, kThreadsPerBlock>>>(a, b, sum, n);
  // END SOLUTION
}

void add_on_gpu(const float* a, const float* b, float* sum, int n) {
  // TODO(4): Allocate the three arrays on the device, copy the inputs in, call launch_add, copy
  // the result out, and free the arrays. Checking each step for errors is the subject of lab 05.
  // BEGIN SOLUTION
  const size_t bytes = n * sizeof(float);
  float* device_a = nullptr;
  float* device_b = nullptr;
  float* device_sum = nullptr;
  cudaMalloc(&device_a, bytes);
  cudaMalloc(&device_b, bytes);
  cudaMalloc(&device_sum, bytes);

  cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice);
  launch_add(device_a, device_b, device_sum, n);
  // This copy waits for the kernel, so there is no need to synchronise first.
  cudaMemcpy(sum, device_sum, bytes, cudaMemcpyDeviceToHost);

  cudaFree(device_a);
  cudaFree(device_b);
  cudaFree(device_sum);
  // END SOLUTION
}
