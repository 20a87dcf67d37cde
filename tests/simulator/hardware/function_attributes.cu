// What do cudaFuncGetAttributes and cudaFuncSetAttribute answer?
#include <cuda_runtime.h>

#include <cstdio>

#include "show_status.h"

__constant__ int table[64];

__global__ void no_shared(int* out) { out[threadIdx.x] = table[threadIdx.x]; }

template <typename T, int N>
__device__ int through_shared() {
  __shared__ T s[N];
  s[threadIdx.x % N] = static_cast<T>(threadIdx.x);
  __syncthreads();
  return static_cast<int>(s[(threadIdx.x + 1) % N]);
}

__device__ __noinline__ int in_callee() { return through_shared<int, 50>(); }

__global__ void three_chars(int* out) { *out = through_shared<char, 3>(); }
__global__ void hundred_floats(int* out) { *out = through_shared<float, 100>(); }
__global__ void chars_and_doubles(int* out) {
  *out = through_shared<char, 5>() + through_shared<double, 4>();
}
__global__ void shared_in_callee(int* out) { *out = in_callee(); }

static void describe(const char* name, void (*kernel)(int*)) {
  cudaFuncAttributes a;
  cudaFuncGetAttributes(&a, kernel);
  std::printf("%s_shared_bytes: %zu\n", name, a.sharedSizeBytes);
  std::printf("%s_max_dynamic_bytes: %d\n", name, a.maxDynamicSharedSizeBytes);
  std::printf("%s_max_threads: %d\n", name, a.maxThreadsPerBlock);
}

int main() {
  describe("no_shared", no_shared);
  describe("three_chars", three_chars);
  describe("hundred_floats", hundred_floats);
  describe("chars_and_doubles", chars_and_doubles);
  describe("shared_in_callee", shared_in_callee);

  cudaFuncAttributes a;
  cudaFuncGetAttributes(&a, no_shared);
  std::printf("constant_bytes: %zu\n", a.constSizeBytes);
  std::printf("local_bytes: %zu\n", a.localSizeBytes);
  std::printf("binary_version: %d\n", a.binaryVersion);
  std::printf("default_carveout: %d\n", a.preferredShmemCarveout);
  const auto carveout = cudaFuncAttributePreferredSharedMemoryCarveout;
  show("set_carveout_50", cudaFuncSetAttribute(no_shared, carveout, 50));
  cudaFuncGetAttributes(&a, no_shared);
  std::printf("carveout_read_back: %d\n", a.preferredShmemCarveout);
  show("set_carveout_101", cudaFuncSetAttribute(no_shared, carveout, 101));
  show("set_carveout_minus_2", cudaFuncSetAttribute(no_shared, carveout, -2));
  show("set_unknown_attribute",
       cudaFuncSetAttribute(no_shared, static_cast<cudaFuncAttribute>(7), 0));
  show("get_into_null", cudaFuncGetAttributes(nullptr, no_shared));
}
