// What compute capability 9.0 adds: some of it runs, and the rest is named.
#include <cooperative_groups.h>

#include <cuda/barrier>

#include "case.h"

namespace cg = cooperative_groups;

__global__ void add_in_bulk(const float2* in, float2* total) {
  __shared__ alignas(16) float2 tile[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  cuda::memcpy_async(cg::this_thread_block(), tile, in, cuda::aligned_size_t<16>(sizeof tile),
                     barrier);
  barrier.arrive_and_wait();
  atomicAdd(total, tile[63 - threadIdx.x]);
}

CORRECT(bulk_copy_and_vector_atomic) {
  Array<float2> in(64, {1, 2}), total(1, {0, 0});
  add_in_bulk<<<2, 64>>>(in, total);
  REQUIRE(total.at(0).x == 128 && total.at(0).y == 256);
}

__global__ void meet_cluster() { cg::this_cluster().sync(); }  // <- cluster

CASE(cluster, "unsupported", "thread block clusters") { meet_cluster<<<2, 32>>>(); }
