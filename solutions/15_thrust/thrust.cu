#include <cuda_runtime.h>
#include <curand_kernel.h>
#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/transform_reduce.h>

#include <cub/device/device_reduce.cuh>
// BEGIN SOLUTION
#include <cuda/std/functional>
// END SOLUTION

#include "../support/device_array.h"
#include "../support/require.h"
#include "thrust.h"

using course::require;

__global__ void walk(float* positions, int n, int steps, std::uint64_t seed) {
  // TODO(1): Give each thread one walk, and a generator that shares no numbers with any other.
  // BEGIN SOLUTION
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  curandStatePhilox4_32_10_t state;
  curand_init(seed, i, 0, &state);

  float position = 0;
  for (int step = 0; step < steps; ++step) {
    position += curand_normal(&state);
  }
  positions[i] = position;
  // END SOLUTION
}

void simulate_walks(float* positions, int n, int steps, std::uint64_t seed) {
  // TODO(2): Launch the kernel.
  // BEGIN SOLUTION
  if (n == 0) return;
  constexpr int kThreadsPerBlock = 256;
  const int blocks = (n + kThreadsPerBlock - 1) / kThreadsPerBlock;
  walk<<<blocks, kThreadsPerBlock>>>(positions, n, steps, seed);
  require(cudaGetLastError());
  // END SOLUTION
}

// TODO(3): Write a function object that tests one position.
// BEGIN SOLUTION
struct IsBeyond {
  float distance;
  __host__ __device__ bool operator()(float position) const { return fabsf(position) > distance; }
};
// END SOLUTION

int count_beyond(const float* positions, int n, float distance) {
  // TODO(3): Have Thrust count with it.
  // BEGIN SOLUTION
  // SKELETON: return 0;
  return static_cast<int>(
      thrust::count_if(thrust::device, positions, positions + n, IsBeyond{distance}));
  // END SOLUTION
}

// TODO(4): Write a function object that squares.
// BEGIN SOLUTION
struct Square {
  __host__ __device__ double operator()(double position) const { return position * position; }
};
// END SOLUTION

double mean_square(const float* positions, int n) {
  // TODO(4): Have Thrust square and sum in one pass, with no array of squares in between.
  // BEGIN SOLUTION
  // SKELETON: return 0;
  const double sum = thrust::transform_reduce(thrust::device, positions, positions + n, Square{},
                                              0.0, cuda::std::plus<double>{});
  return sum / n;
  // END SOLUTION
}

float rightmost(const float* positions, int n) {
  // TODO(5): Use cub::DeviceReduce::Max. It needs scratch space, and writes to device memory.
  // BEGIN SOLUTION
  // SKELETON: return 0;
  const course::DeviceArray<float> greatest(1);
  size_t scratch_bytes = 0;
  require(cub::DeviceReduce::Max(nullptr, scratch_bytes, positions, greatest.data(), n));
  const course::DeviceArray<char> scratch(scratch_bytes);
  require(cub::DeviceReduce::Max(scratch.data(), scratch_bytes, positions, greatest.data(), n));
  return greatest.download()[0];
  // END SOLUTION
}
