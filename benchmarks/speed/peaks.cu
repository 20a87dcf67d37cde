// Kernels that each drive one unit of a GPU as hard as they can. If the profiler took any unit to
// be slower than it is, one of these would beat its lower bound. See benchmarks/profile-on-gpu.

#include <cuda_fp16.h>
#include <mma.h>

constexpr int kBlocks = 1056;  // Eight for each SM of an H100.
constexpr int kThreads = 256;
constexpr int kCount = kBlocks * kThreads;
constexpr int kChains = 8;  // Independent of each other, so that none waits for a result.

__device__ int own_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// Applies `Step` again and again to values in registers.
template <typename Value, typename Step>
__global__ void repeat(Value* data, int rounds) {
  Value values[kChains];
  for (int i = 0; i < kChains; ++i)
    values[i] = data[own_index() + i];
#pragma unroll 16
  for (int round = 0; round < rounds; ++round) {
    for (int i = 0; i < kChains; ++i)
      values[i] = Step()(values[i], values[(i + 3) % kChains]);
  }
  for (int i = 1; i < kChains; ++i)
    values[0] = values[0] + values[i];
  data[2 * kCount + own_index()] = values[0];
}

struct MultiplyAdd {
  template <typename Value>
  __device__ Value operator()(Value a, Value b) const {
    return a * a + b;
  }
};

struct ReciprocalRoot {
  __device__ float operator()(float a, float /*b*/) const { return rsqrtf(a); }
};

// ptxas makes a multiplication of it.
struct DivideByConstant {
  __device__ float operator()(float a, float /*b*/) const { return __fdividef(a, 3.0F); }
};

// ptxas takes the reciprocal only once.
struct DivideByOneNumber {
  __device__ float operator()(float a, float /*b*/) const {
    return __fdividef(a, static_cast<float>(threadIdx.x + 1));
  }
};

struct RoundTrip {
  __device__ float operator()(float a, float /*b*/) const { return a * 0.999; }
};

// ptxas makes one instruction of it.
struct Logic {
  __device__ unsigned operator()(unsigned a, unsigned b) const {
    return (a & b) ^ (~a & threadIdx.x);
  }
};

struct ShiftAndAdd {
  __device__ unsigned operator()(unsigned a, unsigned b) const { return (a << 3) + b; }
};

__global__ void tensor_cores(const half* in, float* out, int rounds) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sums;
  load_matrix_sync(left, in, 16);
  load_matrix_sync(right, in, 16);
  fill_fragment(sums, 0.0F);
  for (int round = 0; round < rounds; ++round)
    mma_sync(sums, left, right, sums);
  store_matrix_sync(out + own_index() / 32 * 256, sums, 16, mem_row_major);
}

__global__ void shared_loads(float* out, int rounds) {
  __shared__ float words[2 * kThreads];
  words[threadIdx.x] = words[kThreads + threadIdx.x] = 1;
  __syncthreads();
  float sum = 0;
#pragma unroll 16
  for (int round = 0; round < rounds; ++round)
    sum += words[threadIdx.x + round];
  out[own_index()] = sum;
}

__global__ void shared_atomics(unsigned* out, int rounds) {
  __shared__ unsigned counts[kThreads];
  counts[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll 16
  for (int round = 0; round < rounds; ++round)
    atomicAdd(&counts[threadIdx.x], 1);
  __syncthreads();
  out[own_index()] = counts[threadIdx.x];
}

/// Every block reads the same few lines. Its lanes are `kStride` elements apart.
template <int kStride>
__global__ void cached_loads(const float* in, float* out, int rounds) {
  float sum = 0;
#pragma unroll 16
  for (int round = 0; round < rounds; ++round)
    sum += in[threadIdx.x % 32 * kStride + round * 32];
  out[own_index()] = sum;
}

__global__ void copy(const float4* in, float4* out, int n) {
  for (int i = own_index(); i < n; i += gridDim.x * blockDim.x)
    out[i] = in[i];
}

template <typename Value, int kStride>
__global__ void repeated_stores(Value* out, int rounds) {
#pragma unroll 1
  for (int round = 0; round < rounds; ++round)
    __stcg(&out[round % 2 * kCount + own_index() * kStride], Value());
}

__global__ void one_address(unsigned* total) {
  if (threadIdx.x % 32 == 0) atomicAdd(total, 1);
}

int main() {
  constexpr size_t kBytes = 256 << 20;
  void* memory = nullptr;
  cudaMalloc(&memory, kBytes);
  cudaMemset(memory, 0, kBytes);
  auto* floats = static_cast<float*>(memory);
  auto* integers = static_cast<unsigned*>(memory);
  auto* fours = static_cast<float4*>(memory);
  constexpr int kHalf = kBytes / sizeof(float4) / 2;

  copy<<<8 * kBlocks, kThreads>>>(fours, fours + kHalf, kHalf);
  repeat<float, MultiplyAdd><<<kBlocks, kThreads>>>(floats, 1024);
  repeat<double, MultiplyAdd><<<kBlocks, kThreads>>>(static_cast<double*>(memory), 512);
  repeat<half2, MultiplyAdd><<<kBlocks, kThreads>>>(static_cast<half2*>(memory), 64);
  repeat<float, DivideByConstant><<<kBlocks, kThreads>>>(floats, 128);
  repeat<float, DivideByOneNumber><<<kBlocks, kThreads>>>(floats, 128);
  repeat<float, RoundTrip><<<kBlocks, kThreads>>>(floats, 64);
  repeat<unsigned, Logic><<<kBlocks, kThreads>>>(integers, 256);
  repeat<unsigned, ShiftAndAdd><<<kBlocks, kThreads>>>(integers, 512);
  tensor_cores<<<kBlocks, kThreads>>>(static_cast<half*>(memory), floats + 2 * kCount, 128);
  shared_loads<<<kBlocks, kThreads>>>(floats + 2 * kCount, 256);
  shared_atomics<<<kBlocks, kThreads>>>(integers + 2 * kCount, 256);
  cached_loads<1><<<kBlocks, kThreads>>>(floats, floats + 2 * kCount, 256);
  cached_loads<9><<<kBlocks, kThreads>>>(floats, floats + 2 * kCount, 128);
  cached_loads<33><<<kBlocks, kThreads>>>(floats, floats + 2 * kCount, 128);
  repeated_stores<float, 1><<<kBlocks, kThreads>>>(floats, 256);
  repeated_stores<float4, 1><<<kBlocks, kThreads>>>(fours, 64);
  repeated_stores<float, 8><<<kBlocks, kThreads>>>(floats, 32);
  repeated_stores<float, 32><<<kBlocks, kThreads>>>(floats, 32);
  one_address<<<8 * kBlocks, kThreads>>>(integers + 2 * kCount);
  repeat<float, ReciprocalRoot><<<kBlocks, kThreads>>>(floats, 128);

  cudaFree(memory);
  return cudaGetLastError();
}
