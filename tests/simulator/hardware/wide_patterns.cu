// Shared-memory reads of 8 and 16 bytes in which lanes share elements or banks, and reads of single
// bytes. access_patterns.cu has only the plain cases.
#include <cstdio>

template <typename T>
__device__ void read_shared(const T* in, T* out, int index) {
  __shared__ T tile[256];
  for (int i = threadIdx.x; i < 256; i += 32) {
    tile[i] = in[i];
  }
  __syncthreads();
  out[threadIdx.x] = tile[index];
}

// clang-format off
#define PATTERNS(P, type) \
  P(type, broadcast, lane / 32) P(type, pairs, lane / 2) P(type, fours, lane / 4) P(type, eights, lane / 8) \
  P(type, alternate, lane % 2) P(type, cycle_4, lane % 4) P(type, cycle_8, lane % 8) P(type, cycle_16, lane % 16) \
  P(type, stride_2, lane * 2) P(type, stride_8, lane * 8) P(type, pairs_stride_8, lane / 2 * 8) \
  P(type, reversed, 31 - lane)
#define ALL_PATTERNS(P) PATTERNS(P, char) PATTERNS(P, double) PATTERNS(P, float4)
// clang-format on

// `zero` keeps the compiler from seeing that an index is the same in every lane.
#define DEFINE(type, name, index)                                                 \
  extern "C" __global__ void type##_##name(const type* in, type* out, int zero) { \
    const int lane = threadIdx.x + zero;                                          \
    read_shared(in, out, index);                                                  \
  }
ALL_PATTERNS(DEFINE)

int main() {
  void* in = nullptr;
  void* out = nullptr;
  cudaMalloc(&in, 4096);
  cudaMalloc(&out, 4096);
  cudaMemset(in, 0, 4096);
#define LAUNCH(type, name, index) \
  type##_##name<<<1, 32>>>(static_cast<type*>(in), static_cast<type*>(out), 0);
  ALL_PATTERNS(LAUNCH)
  std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
  cudaFree(in);
  cudaFree(out);
}
