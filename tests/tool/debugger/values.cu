// Kernels of many kinds. At each SHOW, debug_test.cpp compares what the debugger reads with what an
// optimised build prints. The arithmetic is exact, so that the two builds must agree.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>

template <typename Value>
__device__ double as_double(Value value) {
  return static_cast<double>(value);
}
__device__ double as_double(__half value) { return __half2float(value); }
__device__ double as_double(__nv_bfloat16 value) { return __bfloat162float(value); }

template <typename... Values>
__device__ void print_values(int line, Values... values) {
  const unsigned block = blockIdx.y * gridDim.x + blockIdx.x;
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  (printf("%d %u %u %.17g\n", line, block, thread, as_double(values)), ...);
}

#define SHOW(...) print_values(__LINE__, __VA_ARGS__)

__device__ int calls_of_mix = 7;
__constant__ float weights[3] = {0.5F, 0.25F, 2};

// Plain nvcc -G loses `inside`, and the assignments to `n` and `odd`.
__global__ void scalars(const float* in, int n, bool flag) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  const bool inside = i < n;
  bool odd = false;
  odd = i % 2 == 1;
  n = n + 1;
  in += i;
  const signed char small = static_cast<signed char>(-i);
  const unsigned short wide = 65535 - i;
  const long long huge = -(1LL << 40) * i;
  const double third = i / 3.0;
  SHOW(i, inside, odd, n, flag, small, wide, huge, third, in[0], *in, threadIdx.x, calls_of_mix);
}

__global__ void branches(const float* in) {
  int chosen = 1;
  float total = 0;
  for (int k = 0; k < threadIdx.x % 4; ++k) {
    const float x = in[k] * weights[k];
    if (threadIdx.x % 3 == 0) continue;
    total += x;
    SHOW(k, x, total, weights[k]);
  }
  if (threadIdx.x > 20) {
    chosen = 2;
  } else if (threadIdx.x > 10) {
    const int chosen = 3;
    SHOW(chosen);
  } else {
    total = -1;
  }
  if (threadIdx.x == 5) return;
  int a = 1;
  int b = threadIdx.x;
  while (b > 0) {
    const int rest = a % b;
    a = b;
    b = rest;
  }
  SHOW(chosen, total, a, b);
}

enum Colour { kRed, kGreen = 5 };

struct Base {
  int id;
};

struct Span : Base {
  __device__ float scaled(float by) const {
    SHOW(by, first, this->id);
    return first * by;
  }

  int first;
  float2 ends;
  short marks[3];
  unsigned low : 3;
  int high : 5;
  Colour colour;
};

__device__ __forceinline__ int twice(int value, int& calls) {
  value *= 2;
  ++calls;
  SHOW(value, calls);
  return value;
}

__device__ int mix(int depth, const Span& span) {
  const int below = depth > 0 ? mix(depth - 1, span) : span.first;
  SHOW(depth, below, span.ends.y);
  return below + depth;
}

__global__ void structures(Span given) {
  Span span = given;
  span.first += threadIdx.x;
  span.marks[threadIdx.x % 3] = -4;
  span.low = threadIdx.x;
  int grid[2][2] = {{1, 2}, {3, 4}};
  int calls = 0;
  grid[1][threadIdx.x % 2] = twice(span.first, calls) + twice(1, calls);
  const auto shifted = [&, offset = calls + 1](int by) {
    SHOW(by, offset, span.first);
    return span.first + offset + by;
  };
  const float result = span.scaled(0.5F) + mix(threadIdx.x % 3, span) + shifted(2);
  SHOW(span.id, span.marks[1], span.low, span.high, span.colour, grid[1][0], given.first, result);
}

template <typename Real, int kSide>
__global__ void tiles(const float* in) {
  __shared__ float tile[kSide][kSide + 1];
  extern __shared__ int counts[];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  tile[y][x] = in[y * kSide + x] + blockIdx.y;
  if (y == 0) counts[x] = x * x;
  __syncthreads();
  const Real narrow = static_cast<Real>(tile[x][y] / 4);
  const __half2 pair = __floats2half2_rn(x, -y);
  const float passed = __shfl_xor_sync(__activemask(), tile[x][y], 1);
  SHOW(narrow, pair.y, tile[x][y], counts[y], passed);
}

int main() {
  cudaDeviceSetLimit(cudaLimitStackSize, 8192);  // For mix(), which calls itself.
  float* in = nullptr;
  cudaMallocManaged(&in, 80 * sizeof(float));
  for (int i = 0; i < 80; ++i) {
    in[i] = i * 1.5F;
  }
  scalars<<<2, 40>>>(in, 50, true);
  branches<<<1, 32>>>(in);
  structures<<<1, 8>>>({{9}, 100, {1.5F, 2.5F}, {1, 2, 3}, 0, -7, kGreen});
  tiles<__half, 8><<<dim3(1, 2), dim3(8, 8), 8 * sizeof(int)>>>(in);
  tiles<__nv_bfloat16, 4><<<1, dim3(4, 4), 4 * sizeof(int)>>>(in);
  cudaDeviceSynchronize();
  cudaFree(in);
}
