// Runs your kernel on an input that is small enough to draw: scripts/lab show 04

#include <cuda_runtime_api.h>

#include <cstdio>
#include <vector>

#include "vector_add.h"

namespace {

// No usual block size divides this, so the last block has threads to spare.
constexpr int kLength = 300;

float* copy_to_device(const std::vector<float>& values) {
  const std::size_t bytes = values.size() * sizeof(float);
  void* memory = nullptr;
  cudaMalloc(&memory, bytes);
  cudaMemcpy(memory, values.data(), bytes, cudaMemcpyHostToDevice);
  return static_cast<float*>(memory);
}

}  // namespace

int main() {
  float* a = copy_to_device(std::vector(kLength, 1.0F));
  float* b = copy_to_device(std::vector(kLength, 2.0F));
  float* sum = copy_to_device(std::vector(kLength, 0.0F));

  std::printf("Calling launch_add with n = %d.\n", kLength);
  launch_add(a, b, sum, kLength);
  cudaDeviceSynchronize();

  for (float* memory : {a, b, sum}) {
    cudaFree(memory);
  }
}
