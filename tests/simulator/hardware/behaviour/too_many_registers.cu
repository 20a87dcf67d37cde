// What happens when a block needs more registers than an SM has?
#include <cuda_runtime.h>
#include <show_status.h>

#include <cstdio>
#include <initializer_list>

constexpr int kLive = 100;  // values that stay in registers across the loop

__global__ void hungry(unsigned* out, int rounds) {
  unsigned v[kLive];
#pragma unroll
  for (int i = 0; i < kLive; ++i)
    v[i] = threadIdx.x * 977u + i;
#pragma unroll 1
  for (int r = 0; r < rounds; ++r) {
#pragma unroll
    for (int i = 0; i < kLive; ++i)
      v[i] = v[i] * v[(i + 1) % kLive] + r;
  }
  unsigned sum = 0;
#pragma unroll
  for (int i = 0; i < kLive; ++i)
    sum ^= v[i];
  out[threadIdx.x] = sum;
}

int main() {
  unsigned* out;
  cudaMalloc(&out, 1024 * sizeof(unsigned));
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, hungry);
  std::printf("needs_over_64_registers: %d\n", attributes.numRegs > 64);
  std::printf("max_threads_per_block: %d\n", attributes.maxThreadsPerBlock);
  for (int threads : {256, 512, 768, 1024}) {
    int blocks = -1;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, hungry, threads, 0);
    std::printf("blocks_per_sm_at_%d: %d\n", threads, blocks);
    hungry<<<1, threads>>>(out, 3);
    std::printf("launch_of_%d: %s\n", threads, cudaGetErrorName(cudaGetLastError()));
    std::printf("wait_after_%d: %s\n", threads, cudaGetErrorName(cudaDeviceSynchronize()));
  }
  int grid = -1, block = -1;
  show("suggest", cudaOccupancyMaxPotentialBlockSize(&grid, &block, hungry));
  std::printf("suggested_block: %d\n", block);
  cudaFree(out);
  return 0;
}
