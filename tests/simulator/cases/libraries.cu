// The libraries that are only headers. Their insides must give no findings.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <algorithm>
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_histogram.cuh>
#include <numeric>

#include "case.h"

namespace cg = cooperative_groups;

// Several of CUB's tiles, the last of them partly filled. Code built with -G is far slower.
#ifdef __CUDACC_DEBUG__
constexpr int kSize = 1'511;
#else
constexpr int kSize = 30'011;
#endif

std::vector<int> scrambled() {
  std::vector<int> values = counting_to(kSize);
  for (int& value : values) {
    value = value * 7919 % kSize;
  }
  return values;
}

std::vector<int> on_host(const thrust::device_vector<int>& values) {
  std::vector<int> host(values.size());
  thrust::copy(values.begin(), values.end(), host.begin());
  return host;
}

struct IsOdd {
  __host__ __device__ bool operator()(int value) const { return value % 2 != 0; }
};

CORRECT(thrust_transform_reduce_and_scan) {
  std::vector<int> host = scrambled();
  thrust::device_vector<int> values(host.begin(), host.end());
  thrust::transform(values.begin(), values.end(), values.begin(), IsOdd());
  REQUIRE(thrust::reduce(values.begin(), values.end()) == kSize / 2);
  thrust::inclusive_scan(values.begin(), values.end(), values.begin());
  std::transform(host.begin(), host.end(), host.begin(), IsOdd());
  std::partial_sum(host.begin(), host.end(), host.begin());
  REQUIRE(on_host(values) == host);
}

CORRECT(thrust_sort_and_copy_if) {
  const std::vector<int> host = scrambled();
  thrust::device_vector<int> values(host.begin(), host.end());
  thrust::sort(values.begin(), values.end());
  REQUIRE(on_host(values) == counting_to(kSize));
  thrust::device_vector<int> odd(kSize);
  REQUIRE(thrust::copy_if(values.begin(), values.end(), odd.begin(), IsOdd()) - odd.begin() ==
          kSize / 2);
  REQUIRE(odd[700] == 1'401);
}

CORRECT(cub_histogram) {
  Array<int> values(scrambled()), bins(3);
  std::size_t bytes = 0;
  cub::DeviceHistogram::HistogramEven(nullptr, bytes, values + 0, bins + 0, 4, 0, 1'500, kSize);
  Array<char> scratch(static_cast<int>(bytes));
  cub::DeviceHistogram::HistogramEven(scratch + 0, bytes, values + 0, bins + 0, 4, 0, 1'500, kSize);
  REQUIRE(bins.to_host() == std::vector<int>(3, 500));
}

__global__ void reduce_twice(const int* in, int* out, int valid, bool waits) {
  using Reduce = cub::BlockReduce<int, 128>;
  __shared__ Reduce::TempStorage storage;
  const int total = Reduce(storage).Sum(in[threadIdx.x], valid);  // <- storage_reused_too_soon
  if (waits) __syncthreads();
  const int count = Reduce(storage).Sum(1);  // <- storage_reused_too_soon
  if (threadIdx.x == 0) *out = 1000 * total + count;
}

CORRECT(cub_in_a_kernel_with_a_partly_written_input) {
  Array<int> in(128), out(128);
  cudaMemcpy(in, counting_to(70).data(), 70 * sizeof(int), cudaMemcpyHostToDevice);
  reduce_twice<<<1, 128>>>(in, out, 70, true);
  REQUIRE(out.at(0) == 1000 * (69 * 70 / 2) + 128);
}

CASE(storage_reused_too_soon, "shared-race", "storage") {
  Array<int> in(128, 1), out(128);
  reduce_twice<<<1, 128>>>(in, out, 128, false);
}

__global__ void use_groups(int* out) {
  __shared__ cg::block_tile_memory<128> scratch;
  const cg::thread_block block = cg::this_thread_block(scratch);
  const int rank = static_cast<int>(block.thread_rank());
  int result = cg::reduce(cg::tiled_partition<8>(block), rank, cg::plus<int>());
  result += 1000 * cg::reduce(cg::tiled_partition<64>(block), 1, cg::plus<int>());
  if (rank % 4 == 1) result += 1'000'000 * cg::inclusive_scan(cg::coalesced_threads(), 1);
  block.sync();
  out[rank] = result;
}

CORRECT(cooperative_groups_in_a_block) {
  Array<int> out(128);
  use_groups<<<1, 128>>>(out);
  REQUIRE(out.at(0) == 64'028 && out.at(41) == 3'064'348);
}

#ifdef CUDALABS_HAS_CURAND
#include <curand_kernel.h>

template <typename State>
__global__ void mean_square_of_normals(float* out) {
  State state;
  curand_init(7 + threadIdx.x, threadIdx.x % 2, 0, &state);
  for (int i = 0; i < 100; ++i) {
    const float x = curand_normal(&state);
    atomicAdd(out, x * x / (100 * blockDim.x));
  }
}

CORRECT(curand_device_api) {
  Array<float> out(2, 0);
  mean_square_of_normals<curandState><<<1, 64>>>(out + 0);
  mean_square_of_normals<curandStatePhilox4_32_10><<<1, 64>>>(out + 1);
  // Five standard deviations.
  REQUIRE(std::abs(out.at(0) - 1) < 0.09 && std::abs(out.at(1) - 1) < 0.09);
}
#endif
