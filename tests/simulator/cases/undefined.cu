// Unwritten memory and accumulators, and values shuffled from absent lanes.
#include "case.h"

__global__ void twice(const float* in, float* out) {
  out[global_index()] =
      2 * in[global_index()];  // <- input_never_copied input_half_copied managed_never_filled
}

CASE(input_never_copied, "uninitialized", "reads in[0], which has not been given a value") {
  Array<float> in(64), out(64);
  twice<<<2, 32>>>(in, out);
}

CASE(input_half_copied, "uninitialized", "thread 16 of block 0 reads in[16]") {
  Array<float> in(64), moved(64), out(64);
  cudaMemset(in, 0, 64);
  cudaMemcpy(moved, in, 64 * sizeof(float), cudaMemcpyDeviceToDevice);
  twice<<<2, 32>>>(moved, out);
}

CASE(managed_never_filled, "uninitialized", "reads in[1]") {
  float* in = nullptr;
  cudaMallocManaged(&in, 32 * sizeof(float));
  in[0] = 1;
  Array<float> out(32);
  twice<<<1, 32>>>(in, out);
  cudaFree(in);
}

__global__ void block_sum(const int* in, int* out, int n, bool pads) {
  __shared__ int part[64];
  const int t = threadIdx.x;
  if (t < n) {
    part[t] = in[t];  // <- blamed_on_the_first_read
  } else if (pads) {
    part[t] = 0;
  }
  __syncthreads();
  for (int gap = 32; gap > 0; gap /= 2) {
    if (t < gap) part[t] += part[t + gap];  // <- tail_of_tile_unwritten
    __syncthreads();
  }
  if (t == 0) *out = part[0];
}

CASE(tail_of_tile_unwritten, "uninitialized", "reads part[") {
  Array<int> in(50, 1), out(1);
  block_sum<<<1, 64>>>(in, out, 50, false);
}

CASE(blamed_on_the_first_read, "uninitialized", "reads in[") {
  Array<int> in(50), out(1);
  block_sum<<<1, 64>>>(in, out, 50, true);
}

__global__ void count_bins(int* out) {
  __shared__ int bins[4];
  atomicAdd(&bins[threadIdx.x % 4], 1);  // <- shared_bins_never_cleared
  __syncthreads();
  if (threadIdx.x < 4) out[threadIdx.x] = bins[threadIdx.x];
}

CASE(shared_bins_never_cleared, "uninitialized", "atomically updates bins[0]") {
  Array<int> out(4);
  count_bins<<<1, 64>>>(out);
}

__global__ void shift_down(float* values) {
  __shared__ float tile[33];
  tile[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = tile[threadIdx.x + 1];  // <- halo_never_loaded
}

CASE(halo_never_loaded, "uninitialized", "reads tile[32]") {
  Array<float> values(32, 1);
  shift_down<<<1, 32>>>(values);
}

__global__ void gather(const int* index, const int* in, int* out) {
  const int from = index[threadIdx.x];  // <- index_comes_before_its_overrun
  out[threadIdx.x] = in[from];
}

CASE(index_comes_before_its_overrun, "uninitialized", "used in an address") {
  Array<int> index(4), in(4, 1), out(4);
  gather<<<1, 4>>>(index, in, out);
}

__global__ void mark_if_set(const int* flag, int* out) {
  if (*flag != 0) *out = 1;  // <- decides_a_branch
}

CASE(decides_a_branch, "uninitialized", "decides a branch") {
  Array<int> flag(1), out(1);
  mark_if_set<<<1, 1>>>(flag, out);
}

__global__ void refine_if_large(const float* in, float* out, int rounds) {
  float result = 1;
  if (!(*in < 1)) {  // <- chooses_how_a_result_is_computed
    for (int i = 0; i < rounds; ++i) {
      result = result / 3 + i;
    }
  }
  *out = result;
}

CASE(chooses_how_a_result_is_computed, "uninitialized", "reads in[0]") {
  Array<float> in(1), out(1);
  refine_if_large<<<1, 1>>>(in, out, 9);
}

__global__ void show(const float* value) {
  printf("%f\n", *value);  // <- printed
}

CASE(printed, "uninitialized", "is printed") {
  Array<float> value(1);
  show<<<1, 1>>>(value);
}

__global__ void compute_and_drop(const float* in, float* out, int n) {
  __shared__ float tile[64];
  tile[threadIdx.x] = sinf(in[threadIdx.x]) + 1;
  __syncthreads();
  const float other = tile[threadIdx.x ^ 1];
  out[threadIdx.x] = threadIdx.x < n ? other : 5;
}

CORRECT(computed_but_never_used) {
  Array<float> in(64), out(64);
  cudaMemset(in, 0, 40 * sizeof(float));
  compute_and_drop<<<1, 64>>>(in, out, 40);
  REQUIRE(out.at(39) == 1 && out.at(40) == 5);
}

struct Padded {
  char tag;
  double weight;
  short id;
};

__global__ void through_shared(Padded* out) {
  __shared__ Padded tile[32];
  tile[threadIdx.x].tag = 'a';
  tile[threadIdx.x].weight = 0.5;
  tile[threadIdx.x].id = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = tile[31 - threadIdx.x];
}

__global__ void add_fields(const Padded* in, double* out) {
  const Padded item = in[threadIdx.x];
  out[threadIdx.x] = item.tag + item.weight + item.id;
}

CORRECT(padding_through_shared_memory) {
  Array<Padded> items(32);
  Array<double> sums(32);
  through_shared<<<1, 32>>>(items);
  add_fields<<<1, 32>>>(items, sums);
  REQUIRE(sums.at(1) == 'a' + 0.5 + 30);
}

struct Flags {
  unsigned low : 3;
  unsigned high : 5;
};

__global__ void set_fields(Flags* flags, int* out, int value) {
  flags[threadIdx.x].low = value;
  __syncthreads();
  out[threadIdx.x] = flags[1 - threadIdx.x].low;
}

CORRECT(bit_field_in_fresh_memory) {
  Array<Flags> flags(2);
  Array<int> out(2);
  set_fields<<<1, 2>>>(flags, out, 5);
  REQUIRE(out.at(0) == 5);
}

__global__ void copy_all(const int* in, int* out) { out[global_index()] = in[global_index()]; }

CORRECT(kernel_copies_a_partly_written_buffer) {
  Array<int> in(64), out(64);
  cudaMemset(in, 0, 10 * sizeof(int));
  copy_all<<<2, 32>>>(in, out);
  REQUIRE(out.at(9) == 0);
}

template <typename Number>
__global__ void sum_from_nothing(Number* out, int n, int threads_that_clear) {
  Number sum;
  if (threadIdx.x < threads_that_clear) sum = out[threadIdx.x];
  for (int i = 0; i < n; ++i) {
    sum += i * sum + 1;  // <- sum_never_cleared short_sum_never_cleared count_cleared_by_some
  }
  out[threadIdx.x] = sum;
}

CASE(sum_never_cleared, "uninitialized", "as in `float sum = 0;`") {
  Array<float> out(32);
  sum_from_nothing<float><<<1, 32>>>(out, 8, 0);
}

// It runs only the remainder of the unrolled loop.
CASE(short_sum_never_cleared, "uninitialized", "a local variable that has not been given") {
  Array<double> out(32);
  sum_from_nothing<double><<<1, 32>>>(out, 1, 0);
}

// The second warp uses the frame that the first has written.
CASE(count_cleared_by_some, "uninitialized", "thread 40 ") {
  Array<int> out(64, 0);
  sum_from_nothing<int><<<1, 64>>>(out, 5, 40);
}

CORRECT(sum_cleared_on_the_path_taken) {
  Array<int> out(64, 0);
  sum_from_nothing<int><<<1, 64>>>(out, 3, 64);
  REQUIRE(out.at(63) == 10);
}

// The indices keep the array in local memory.
__global__ void sum_in_bins(float* out, int n, int cleared, int wanted) {
  float bins[8];
  for (int i = 0; i < cleared; ++i) {
    bins[i] = 0;
  }
  for (int i = 0; i < n; ++i) {
    bins[(i + threadIdx.x) % 8] += 2;  // <- local_array_partly_cleared
  }
  out[threadIdx.x] = bins[wanted];
}

CASE(local_array_partly_cleared, "uninitialized", "a local variable that has not been given") {
  Array<float> out(32);
  sum_in_bins<<<1, 32>>>(out, 16, 4, 5);
}

CORRECT(uncleared_bins_are_dropped) {
  Array<float> out(32);
  sum_in_bins<<<1, 32>>>(out, 16, 4, 3);
  REQUIRE(out.at(9) == 4);
}

__global__ void start_sums_late(float* out, int n, int first) {
  float sum;
  float of_lane_zero;
  if (threadIdx.x == 0) of_lane_zero = out[0];
  for (int i = 0; i < n; ++i) {
    sum = i == first ? 1 : sum + 2;
    of_lane_zero += i;
  }
  out[threadIdx.x] = sum + __shfl_sync(kWholeWarp, of_lane_zero, 0);
}

CORRECT(unwritten_sums_are_replaced) {
  Array<float> out(32, 100);
  start_sums_late<<<1, 32>>>(out, 5, 0);
  REQUIRE(out.at(7) == 9 + 110);
}

__global__ void sum_few_lanes(int* out, int first_gap) {
  int sum = 1;
  for (int gap = first_gap; gap > 0; gap /= 2) {
    sum += __shfl_down_sync(0xffff, sum, gap);  // <- absent_lane_reaches_the_result
  }
  if (threadIdx.x == 0) *out = sum;
}

CORRECT(absent_lanes_spoil_only_unused_sums) {
  Array<int> out(1);
  sum_few_lanes<<<1, 16>>>(out, 8);
  REQUIRE(out.at(0) == 16);
}

CASE(absent_lane_reaches_the_result, "warp-mask", "which does not take part") {
  Array<int> out(1);
  sum_few_lanes<<<1, 16>>>(out, 16);
}
