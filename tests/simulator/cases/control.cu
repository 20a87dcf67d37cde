// Barriers, warp masks, divergence and loops.
#include "case.h"

__global__ void wait_in_both_branches(int* out) {
  if (threadIdx.x < 32) {
    out[threadIdx.x] = 1;
    __syncthreads();  // <- warps_at_different_barriers
    out[threadIdx.x] += out[threadIdx.x + 64];
  } else {
    __syncthreads();  // <- warps_at_different_barriers
    atomicAdd(&out[threadIdx.x], 2);
  }
}

CASE(warps_at_different_barriers, "barrier-divergence", "waits at another") {
  Array<int> out(96, 0);
  wait_in_both_branches<<<1, 64>>>(out);
}

__global__ void wait_at_numbered_barriers() {
  if (threadIdx.x < 32) {
    asm volatile("bar.sync 1, 64;");  // <- deadlock
  } else {
    asm volatile("bar.sync 2, 64;");  // <- deadlock
  }
}

CASE(deadlock, "barrier-divergence", "both wait for ever") {
  wait_at_numbered_barriers<<<1, 64>>>();
}

__global__ void leave_early(int* out, int n) {
  if (threadIdx.x >= n) return;
  out[threadIdx.x] = 1;
  __syncthreads();  // <- early_return_is_a_warning
  out[threadIdx.x + n] = out[n - 1 - threadIdx.x];
}

CASE(early_return_is_a_warning, "barrier-divergence warning", "thread 40 of block 0 ends without") {
  Array<int> out(80);
  leave_early<<<1, 64>>>(out, 40);
  REQUIRE(out.at(79) == 1);
}

__global__ void sum_with_barrier_in_branch(int* total) {
  __shared__ int sums[64];
  sums[threadIdx.x] = threadIdx.x;
  __syncthreads();
  for (int half = 32; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      sums[threadIdx.x] += sums[threadIdx.x + half];
      __syncthreads();  // <- barrier_skipped_in_a_branch
    }
  }
  if (threadIdx.x == 0) *total = sums[0];
}

CASE(barrier_skipped_in_a_branch, "barrier-divergence", "skips this barrier and runs past it") {
  Array<int> total(1);
  sum_with_barrier_in_branch<<<1, 64>>>(total);
}

__global__ void leave_loop_at_different_times(const int* values, int n, int* sums) {
  int sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    sum += values[i];
    __syncthreads();  // <- barrier_skipped_in_a_loop
  }
  sums[threadIdx.x] = sum;
}

CASE(barrier_skipped_in_a_loop, "barrier-divergence", "skips this barrier and runs past it") {
  Array<int> values(100, 1);
  Array<int> sums(64);
  leave_loop_at_different_times<<<1, 64>>>(values, 100, sums);
}

__global__ void end_with_barrier_in_branch(int* out, int first_half) {
#pragma unroll 1
  for (int half = first_half; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      out[threadIdx.x] = half;
      __syncthreads();  // <- barrier_skipped_with_no_code_after
    }
  }
}

CASE(barrier_skipped_with_no_code_after, "barrier-divergence",
     "skips this barrier and runs past it") {
  Array<int> out(64);
  end_with_barrier_in_branch<<<1, 64>>>(out, 32);
}

__global__ void store_and_leave_early(int* out, int n) {
  __shared__ int values[64];
  if (threadIdx.x >= n) {
    out[threadIdx.x] = 0;
    return;
  }
  values[threadIdx.x] = threadIdx.x;
  __syncthreads();  // <- work_before_an_early_return
  out[threadIdx.x] = values[n - 1 - threadIdx.x];
}

CASE(work_before_an_early_return, "barrier-divergence warning", "ends without") {
  Array<int> out(64);
  store_and_leave_early<<<1, 64>>>(out, 40);
}

__global__ void shuffle_in_a_branch(int* values) {
  int value = values[threadIdx.x];
  if (threadIdx.x < 16)
    value += __shfl_xor_sync(kWholeWarp, value, 1);  // <- named_lanes_never_come
  __syncthreads();
  values[threadIdx.x] = value;
}

CASE(named_lanes_never_come, "warp-mask", "waits for ever for lanes 16-31") {
  Array<int> values(32, 1);
  shuffle_in_a_branch<<<1, 32>>>(values);
}

__global__ void vote_with(unsigned mask, unsigned* out) {
  out[threadIdx.x] = __ballot_sync(mask, threadIdx.x % 2);  // <- lane_not_in_its_mask
}

CASE(lane_not_in_its_mask, "warp-mask", "leaves out lanes 8-31") {
  Array<unsigned> out(32);
  vote_with<<<1, 32>>>(0xff, out);
}

__global__ void shuffle_across_branches(int* out) {
  if (threadIdx.x % 2 == 0) {
    out[threadIdx.x] = __shfl_xor_sync(kWholeWarp, 100 + threadIdx.x, 1);
  } else {
    atomicAdd(&out[threadIdx.x], __shfl_xor_sync(kWholeWarp, 200 + threadIdx.x, 1));
  }
}

CORRECT(shuffles_in_two_branches_meet) {
  Array<int> out(32, 0);
  shuffle_across_branches<<<1, 32>>>(out);
  REQUIRE(out.at(4) == 205 && out.at(5) == 104);
}

__global__ void part_and_meet(int* scratch, unsigned* active) {
  for (int i = 0; i < threadIdx.x % 5; ++i) {
    if (threadIdx.x % 3 == i) atomicAdd(scratch, 1);
  }
  active[threadIdx.x] = __activemask();
}

CORRECT(lanes_meet_again_after_a_loop) {
  Array<int> scratch(1, 0);
  Array<unsigned> active(32);
  part_and_meet<<<1, 32>>>(scratch, active);
  REQUIRE(active.to_host() == std::vector<unsigned>(32, kWholeWarp));
}

__global__ void step_over_the_end(unsigned long long* out, unsigned long long end) {
  unsigned long long sum = 0;
  for (unsigned long long i = 0; i != end; i += 2) {  // <- counter_steps_over_its_bound
    for (int j = 0; j < out[1]; ++j) {
      sum = sum * 3 + j;
    }
  }
  *out = sum;
}

CASE(counter_steps_over_its_bound, "endless-loop", "keeps going round") {
  Array<unsigned long long> out(2, 5000);
  step_over_the_end<<<1, 1>>>(out, 7);
  REQUIRE(cudaDeviceSynchronize() == cudaErrorLaunchTimeout);
}

__global__ void wait_for_nobody(volatile int* flag) {
  while (*flag == 0) {  // <- flag_that_nobody_sets
  }
}

CASE(flag_that_nobody_sets, "endless-loop", "keeps going round") {
  Array<int> flag(1, 0);
  wait_for_nobody<<<50, 64>>>(flag);
}

__global__ void halve_for_ever(int* out, int last) {
  for (int gap = 32; gap >= last; gap /= 2) {  // <- barrier_in_an_endless_loop
    if (threadIdx.x == 0) *out += gap;
    __syncthreads();
  }
}

CASE(barrier_in_an_endless_loop, "endless-loop", "keeps going round") {
  Array<int> out(1, 0);
  halve_for_ever<<<1, 128>>>(out, 0);
}

__host__ __device__ unsigned stir(int outer, int inner) {
  unsigned x = 1;
  for (int i = 0; i < outer; ++i) {
    for (int j = 0; j < inner; ++j) {
      x = (x ^ x >> 7) * 31 + j;
    }
  }
  return x;
}

__global__ void stir_on_device(unsigned* out, int outer, int inner) { *out = stir(outer, inner); }

// Several times the work that the tests allow a loop that makes no progress.
CORRECT(long_honest_loops) {
  Array<unsigned> out(1);
  stir_on_device<<<1, 1>>>(out, 3, 700'000);
  REQUIRE(out.at(0) == stir(3, 700'000));
}

__global__ void wait_for_clock(long long ticks, int* out) {
  const long long start = clock64();
  while (clock64() - start < ticks) {
  }
  *out = 1;
}

CORRECT(waiting_for_the_clock) {
  Array<int> out(1);
  wait_for_clock<<<1, 1>>>(50'000'000, out);
  REQUIRE(out.at(0) == 1);
}
