// Tensor cores and asynchronous copies, used rightly and wrongly.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cuda/barrier>
#include <cuda/pipeline>

#include "case.h"

namespace wmma = nvcuda::wmma;
namespace cg = cooperative_groups;

using Sums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__device__ __forceinline__ void square(const half* tile, int stride, float* out) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> right;
  Sums sums;
  wmma::fill_fragment(sums, 0);
  // clang-format off
  wmma::load_matrix_sync(left, tile, stride);  // <- past_the_matrix odd_stride odd_start half_a_warp tile_by_thread tile_without_a_barrier
  // clang-format on
  wmma::load_matrix_sync(right, tile, stride);
  wmma::mma_sync(sums, left, right, sums);
  wmma::store_matrix_sync(out, sums, 16, wmma::mem_row_major);
}

__global__ void square_in_global(const half* in, int stride, int step, float* out) {
  square(in + threadIdx.x * step, stride, out);
}

float square_of_ones(int elements, int start, int stride, int threads, int step = 0) {
  Array<half> in(elements, 1);
  Array<float> out(256);
  square_in_global<<<1, threads>>>(in + start, stride, step, out);
  return out.at(255);
}

CORRECT(whole_tile) { REQUIRE(square_of_ones(16 * 24, 8, 24, 32) == 16); }
CASE(past_the_matrix, "out-of-bounds", "always a whole tile") {
  square_of_ones(15 * 16, 0, 16, 32);
}
CASE(odd_stride, "misaligned", "36 bytes apart") { square_of_ones(16 * 18, 0, 18, 32); }
CASE(odd_start, "misaligned", "not at a multiple of 16 bytes") { square_of_ones(300, 2, 16, 32); }
CASE(half_a_warp, "warp-mask", "without lanes 16-31") { square_of_ones(256, 0, 16, 16); }
CASE(tile_by_thread, "warp-mask", "another address") { square_of_ones(1024, 0, 16, 32, 16); }

__global__ void square_in_shared(int rows, bool waits, float* out) {
  __shared__ alignas(32) half tile[16 * 16];
  if (threadIdx.x < rows * 16) tile[threadIdx.x] = 2;  // <- tile_without_a_barrier
  if (waits) __syncthreads();
  if (threadIdx.x >= 224) square(tile, 16, out);
}

CORRECT(tile_in_shared_memory) {
  Array<float> out(256);
  square_in_shared<<<1, 256>>>(16, true, out);
  REQUIRE(out.at(17) == 64);
}
CASE(tile_without_a_barrier, "shared-race", "nothing orders the two") {
  Array<float> out(256);
  square_in_shared<<<1, 256>>>(16, false, out);
}

template <typename Sum, bool kFills>
__global__ void sum_squares(const half* in, int count, Sum* out) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, Sum> sums;
  if (kFills) wmma::fill_fragment(sums, 0);
  for (int i = 0; i < count; ++i) {
    wmma::load_matrix_sync(left, in + 256 * i, 16);
    wmma::load_matrix_sync(right, in + 256 * i, 16);
    wmma::mma_sync(sums, left, right, sums);  // <- never_filled halves_never_filled
  }
  wmma::store_matrix_sync(out, sums, 16, wmma::mem_row_major);
}

template <typename Sum, bool kFills>
float sum_of_squares(int count) {
  Array<half> in(256 * count, 1);
  Array<Sum> out(256);
  sum_squares<Sum, kFills><<<1, 32>>>(in, count, out);
  return out.at(255);
}

CORRECT(filled_before_a_loop) { REQUIRE((sum_of_squares<float, true>(5) == 80)); }
CASE(never_filled, "uninitialized", "wmma::fill_fragment") { sum_of_squares<float, false>(5); }
CASE(halves_never_filled, "uninitialized", "wmma::fill_fragment") {
  sum_of_squares<half, false>(1);
}

// Only the first `rows` rows of the left factor are written, and `kept` rows of the sums are used.
__global__ void multiply_ragged(int rows, int kept, float* out) {
  __shared__ alignas(32) half tile[16 * 16];
  __shared__ alignas(32) float staged[16 * 16];
  for (int i = threadIdx.x; i < rows * 16; i += 32) {
    tile[i] = 1;
  }
  __syncwarp();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
  Sums sums;
  wmma::fill_fragment(sums, 0);
  wmma::fill_fragment(right, 3);
  wmma::load_matrix_sync(left, tile, 16);  // <- unwritten_row_is_used
  wmma::mma_sync(sums, left, right, sums);
  wmma::store_matrix_sync(staged, sums, 16, wmma::mem_row_major);
  for (int i = threadIdx.x; i < kept * 16; i += 32) {
    out[i] = staged[i];
  }
}

CORRECT(unwritten_rows_are_dropped) {
  Array<float> out(256, 0);
  multiply_ragged<<<1, 32>>>(5, 5, out);
  REQUIRE(out.at(79) == 48);
}
CASE(unwritten_row_is_used, "uninitialized", "has not been given a value") {
  Array<float> out(256, 0);
  multiply_ragged<<<1, 32>>>(5, 6, out);
}

enum Waiting { kRightly, kNotAtAll, kForAllButOne, kAfterTheBarrier };

__global__ void reverse_by_copies(const int* in, int* out, Waiting waiting) {
  __shared__ int tile[64];
  // clang-format off
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);  // <- copy_never_awaited last_group_not_awaited wait_after_the_barrier
  // clang-format on
  __pipeline_commit();
  if (waiting == kRightly) __pipeline_wait_prior(0);
  if (waiting == kForAllButOne) __pipeline_wait_prior(1);
  __syncthreads();
  if (waiting == kAfterTheBarrier) __pipeline_wait_prior(0);
  out[threadIdx.x] =
      tile[threadIdx.x ^ 1];  // <- copy_never_awaited last_group_not_awaited wait_after_the_barrier
}

int copied_with(Waiting waiting) {
  Array<int> in(counting_to(64)), out(64);
  reverse_by_copies<<<1, 64>>>(in, out, waiting);
  return out.at(6);
}

CORRECT(copy_awaited) { REQUIRE(copied_with(kRightly) == 7); }
CASE(copy_never_awaited, "shared-race", "may still be filling") { copied_with(kNotAtAll); }
CASE(last_group_not_awaited, "shared-race", "the latest N") { copied_with(kForAllButOne); }
CASE(wait_after_the_barrier, "shared-race", "only its own copies") {
  copied_with(kAfterTheBarrier);
}

__global__ void sum_in_stages(const int* in, int tiles, int* out) {
  __shared__ alignas(16) int stages[2][64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int next = 0, used = 0; used < tiles; ++used) {
    for (; next < tiles && next < used + 2; ++next) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, stages[next % 2], in + 64 * next, cuda::aligned_size_t<16>(256),
                         pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    sum += stages[used % 2][63 - threadIdx.x];
    pipeline.consumer_release();
  }
  out[global_index()] = sum;
}

CORRECT(pipeline_of_a_block) {
  Array<int> in(counting_to(5 * 64)), out(128);
  sum_in_stages<<<2, 64>>>(in, 5, out);
  REQUIRE(out.at(64) == 5 * 63 + 10 * 64);
}

__global__ void reverse_with_barrier(const int* in, int* out, bool waits) {
  __shared__ alignas(16) int tile[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  const auto block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  block.sync();
  cuda::memcpy_async(block, tile, in, cuda::aligned_size_t<16>(sizeof tile), barrier);
  if (waits) barrier.arrive_and_wait();
  if (!waits) block.sync();
  out[threadIdx.x] = tile[63 - threadIdx.x];  // <- barrier_never_awaited
}

CORRECT(copy_with_a_barrier) {
  Array<int> in(counting_to(64)), out(64);
  reverse_with_barrier<<<1, 64>>>(in, out, true);
  REQUIRE(out.at(1) == 62);
}
CASE(barrier_never_awaited, "shared-race", "its barrier or pipeline") {
  Array<int> in(counting_to(64)), out(64);
  reverse_with_barrier<<<1, 64>>>(in, out, false);
}

__global__ void reverse_with_group(const int* in, int* out) {
  __shared__ int tile[64];
  const auto block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in, sizeof tile);
  cg::wait(block);
  out[threadIdx.x] = __reduce_max_sync(kWholeWarp, tile[63 - threadIdx.x]);
}

CORRECT(copy_by_a_group) {
  Array<int> in(counting_to(64)), out(64);
  reverse_with_group<<<1, 64>>>(in, out);
  REQUIRE(out.at(5) == 63 && out.at(40) == 31);
}

__global__ void sum_by_large_tiles(int* out) {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  out[threadIdx.x] = cg::reduce(tile, static_cast<int>(threadIdx.x), cg::plus<int>());
}

CORRECT(tile_of_two_warps) {
  Array<int> out(128);
  sum_by_large_tiles<<<1, 128>>>(out);
  REQUIRE(out.at(0) == 63 * 32 && out.at(127) == 63 * 32 + 64 * 64);
}
