// Races, and the ways of avoiding them that must not be mistaken for one.
#include <cuda/atomic>

#include "case.h"

__global__ void reverse(int* values) {
  __shared__ int tile[64];
  tile[threadIdx.x] = values[threadIdx.x];       // <- race_before_the_unwritten_read
  values[threadIdx.x] = tile[63 - threadIdx.x];  // <- race_before_the_unwritten_read
}

CASE(race_before_the_unwritten_read, "shared-race", "__syncthreads()") {
  Array<int> values(64, 1);
  reverse<<<1, 64>>>(values);
}

__global__ void reuse_tile(int* out, int rounds) {
  __shared__ int tile[64];
  int sum = 0;
  for (int round = 0; round < rounds; ++round) {
    tile[threadIdx.x] = round;  // <- second_barrier_missing
    __syncthreads();
    sum += tile[63 - threadIdx.x];  // <- second_barrier_missing
  }
  out[threadIdx.x] = sum;
}

CASE(second_barrier_missing, "shared-race", "Put __syncthreads() between") {
  Array<int> out(64);
  reuse_tile<<<1, 64>>>(out, 2);
}

__global__ void count_in_shared(int* out, bool waits_to_start, bool waits_to_read) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;  // <- cleared_without_a_barrier
  if (waits_to_start) __syncthreads();
  atomicAdd(&count, 1);  // <- cleared_without_a_barrier last_thread_reads_too_early
  if (waits_to_read) __syncthreads();
  if (threadIdx.x == blockDim.x - 1) *out = count;  // <- last_thread_reads_too_early
}

CASE(cleared_without_a_barrier, "shared-race", "atomically updates count[0]") {
  Array<int> out(1);
  count_in_shared<<<1, 64>>>(out, false, true);
}

CASE(last_thread_reads_too_early, "shared-race", "thread 63 of block 0 reads") {
  Array<int> out(1);
  count_in_shared<<<1, 64>>>(out, true, false);
}

__global__ void swap_halves(int* out, unsigned mask_of_low, unsigned mask_of_high) {
  __shared__ int tile[32];
  tile[threadIdx.x] = threadIdx.x;  // <- syncwarp_of_the_wrong_lanes
  __syncwarp(threadIdx.x < 16 ? mask_of_low : mask_of_high);
  out[threadIdx.x] = tile[threadIdx.x ^ 16];  // <- syncwarp_of_the_wrong_lanes
}

CASE(syncwarp_of_the_wrong_lanes, "shared-race", "nothing orders the two") {
  Array<int> out(32);
  swap_halves<<<1, 32>>>(out, 0xffff, 0xffff0000);
}

CORRECT(syncwarp_of_the_right_lanes) {
  Array<int> out(32);
  swap_halves<<<1, 32>>>(out, kWholeWarp, kWholeWarp);
  REQUIRE(out.at(3) == 19);
}

__global__ void read_next_block(int* values, int* out) {
  values[global_index()] = 1;  // <- barrier_does_not_span_blocks
  __syncthreads();
  out[global_index()] = values[(global_index() + 32) % 64];  // <- barrier_does_not_span_blocks
}

CASE(barrier_does_not_span_blocks, "global-race", "works only within one") {
  Array<int> values(64, 0), out(64);
  read_next_block<<<2, 32>>>(values, out);
}

__global__ void last_one_wins(int* out) {
  *out = blockIdx.x;  // <- different_values
}

CASE(different_values, "global-race", "thread 0 of block 1 writes out[0]") {
  Array<int> out(1);
  last_one_wins<<<2, 32>>>(out);
}

__global__ void write_bytes(char* bytes, int* words, bool reads_word) {
  bytes[threadIdx.x] = threadIdx.x;                         // <- word_over_bytes
  if (reads_word && threadIdx.x == 5) words[8] = words[1];  // <- word_over_bytes
}

CORRECT(neighbouring_bytes) {
  Array<int> words(9, 0);
  write_bytes<<<1, 32>>>(reinterpret_cast<char*>(words + 0), words, false);
  REQUIRE(words.at(0) == 0x03020100);
}

CASE(word_over_bytes, "global-race", "thread 5 of block 0 reads") {
  Array<int> words(9, 0);
  write_bytes<<<1, 32>>>(reinterpret_cast<char*>(words + 0), words, true);
}

enum Fence { kNoFence, kBlockFence, kFenceTooEarly, kDeviceFence };

// The first block waits for the last, so the simulator must start blocks out of turn.
__global__ void pass_message(int* data, volatile int* flag, int* out, Fence fence) {
  if (blockIdx.x == gridDim.x - 1) {
    if (fence == kFenceTooEarly) __threadfence();
    *data = 42;  // <- flag_without_fence fence_of_too_small_a_scope fence_before_the_write
    if (fence == kBlockFence) __threadfence_block();
    if (fence == kDeviceFence) __threadfence();
    *flag = 1;
  } else if (blockIdx.x == 0) {
    while (*flag == 0) {
    }
    __threadfence();
    *out = *data;  // <- flag_without_fence fence_of_too_small_a_scope fence_before_the_write
  }
}

int message_passed_with(Fence fence) {
  Array<int> data(1, 0), flag(1, 0), out(1);
  pass_message<<<5, 1>>>(data, flag, out, fence);
  return out.at(0);
}

CORRECT(flag_after_a_fence) { REQUIRE(message_passed_with(kDeviceFence) == 42); }
CASE(flag_without_fence, "global-race", "reads data[0]") { message_passed_with(kNoFence); }
CASE(fence_of_too_small_a_scope, "global-race", "reads data[0]") {
  message_passed_with(kBlockFence);
}
CASE(fence_before_the_write, "global-race", "reads data[0]") {
  message_passed_with(kFenceTooEarly);
}

template <typename Wait>
__global__ void await_message(int* data, int* flag, int* out, Wait wait, bool reads_volatile) {
  if (blockIdx.x == 1) {
    *data = 42;  // <- reader_does_not_fence reader_of_an_atomic_does_not_fence
    __threadfence();
    atomicExch(flag, 1);
    return;
  }
  wait(flag);
  if (reads_volatile) {
    out[1] = *static_cast<volatile int*>(data);
  } else {
    out[0] = *data;  // <- reader_does_not_fence reader_of_an_atomic_does_not_fence
  }
}

struct WaitOnVolatile {
  __device__ void operator()(volatile int* flag) const {
    while (*flag == 0) {
    }
  }
};

struct WaitOnAtomic {
  __device__ void operator()(int* flag) const {
    while (atomicAdd(flag, 0) == 0) {
    }
  }
};

int message_awaited_with(auto wait, bool reads_volatile) {
  Array<int> data(1, 0), flag(1, 0), out(2, 0);
  await_message<<<2, 1>>>(data, flag, out, wait, reads_volatile);
  return out.at(1);
}

CASE(reader_does_not_fence, "global-race", "between seeing the flag and reading") {
  message_awaited_with(WaitOnVolatile(), false);
}
CASE(reader_of_an_atomic_does_not_fence, "global-race", "between seeing the flag and reading") {
  message_awaited_with(WaitOnAtomic(), false);
}
CORRECT(volatile_data_needs_no_second_fence) {
  REQUIRE(message_awaited_with(WaitOnVolatile(), true) == 42);
}

__global__ void count_within_block(int* counts, int distance) {
  atomicAdd_block(&counts[blockIdx.x * distance], 1);  // <- block_scope_across_blocks
}

CORRECT(block_scope_within_a_block) {
  Array<int> counts(2, 0);
  count_within_block<<<2, 64>>>(counts, 1);
  REQUIRE(counts.at(1) == 64);
}
CASE(block_scope_across_blocks, "global-race", "atomic only among the threads of one block") {
  Array<int> counts(1, 0);
  count_within_block<<<2, 64>>>(counts, 0);
}

__global__ void raise_best(int* best) {
  const int mine = global_index() * 7 % 100;
  if (mine > *best) atomicMax(best, mine);
}

CORRECT(plain_read_spares_an_atomic_maximum) {
  Array<int> best(1, 0);
  raise_best<<<2, 64>>>(best);
  REQUIRE(best.at(0) == 99);
}

__global__ void add_in_place(float* values, int n, int stray) {
  for (int i = global_index(); i < n; i += gridDim.x * blockDim.x) {
    values[i] += 1;  // <- race_with_a_packed_record
  }
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0)
    values[stray] = 0;  // <- race_with_a_packed_record
}

// Long enough for the first blocks' records to be packed before the last block runs.
CASE(race_with_a_packed_record, "global-race", "thread 5 of block 3") {
  constexpr int kCount = 1 << 20;
  Array<float> values(kCount, 0);
  add_in_place<<<kCount / 256, 256>>>(values, kCount, 3 * 256 + 5);
}

__global__ void shift_through_table(const int* in, int* const* table) {
  table[0][threadIdx.x] = in[threadIdx.x + 1];  // <- write_through_a_loaded_pointer
}

CASE(write_through_a_loaded_pointer, "global-race", "nothing orders the two") {
  Array<int> values(65, 1);
  Array<int*> table(1, values);
  shift_through_table<<<1, 64>>>(values, table);
}

__global__ void shift(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x + 1];  // <- input_is_also_the_output
}

CASE(input_is_also_the_output, "global-race", "nothing orders the two") {
  Array<int> values(65, 1);
  shift<<<1, 64>>>(values, values);
}

__global__ void locked_increment(int* locks, int lock_count, int* total) {
  int* lock = &locks[blockIdx.x % lock_count];
  for (bool done = false; !done;) {
    if (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    *total += 1;  // <- two_locks_for_one_total
    __threadfence();
    atomicExch(lock, 0);
    done = true;
  }
}

CORRECT(one_lock_for_all) {
  Array<int> locks(1, 0), total(1, 0);
  locked_increment<<<4, 96>>>(locks, 1, total);
  REQUIRE(total.at(0) == 4 * 96);
}

CASE(two_locks_for_one_total, "global-race", "total[0]") {
  Array<int> locks(2, 0), total(1, 0);
  locked_increment<<<2, 1>>>(locks, 2, total);
}

__global__ void rotate_across_grid(int* values, int* out, unsigned* arrived) {
  values[global_index()] = global_index();
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) {
    }
    __threadfence();
  }
  __syncthreads();
  out[global_index()] = values[(global_index() + 100) % (gridDim.x * blockDim.x)];
}

CORRECT(barrier_for_the_whole_grid) {
  Array<int> values(640), out(640);
  Array<unsigned> arrived(1, 0);
  rotate_across_grid<<<10, 64>>>(values, out, arrived);
  REQUIRE(out.at(600) == 60);
}

__global__ void last_block_adds_up(int* parts, unsigned* tickets, int* total) {
  __shared__ bool is_last;
  parts[global_index()] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  for (int i = threadIdx.x; i < gridDim.x * blockDim.x; i += blockDim.x) {
    atomicAdd(total, parts[i]);
  }
  if (threadIdx.x == 0) *tickets = 0;
}

CORRECT(last_block_resets_the_counter) {
  Array<int> parts(200 * 64), total(1, 0);
  Array<unsigned> tickets(1, 0);
  last_block_adds_up<<<200, 64>>>(parts, tickets, total);
  REQUIRE(total.at(0) == 200 * 64 && tickets.at(0) == 0);
}

__global__ void relay(int* sums, int* ready) {
  using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;
  const int b = blockIdx.x;
  while (b > 0 && Flag(ready[b - 1]).load(cuda::memory_order_acquire) == 0) {
  }
  sums[b] = b == 0 ? 1 : sums[b - 1] + sums[0];
  Flag(ready[b]).store(1, cuda::memory_order_release);
}

CORRECT(release_and_acquire_down_a_chain) {
  Array<int> sums(100), ready(100, 0);
  relay<<<100, 1>>>(sums, ready);
  REQUIRE(sums.at(99) == 100);
}

__global__ void relay_relaxed(int* cells, bool fences) {
  const cuda::atomic_ref<int, cuda::thread_scope_device> ready(cells[0]);
  if (blockIdx.x == 0) {
    cells[1] = 7;
    ready.store(1, cuda::memory_order_release);
    return;
  }
  while (ready.load(cuda::memory_order_relaxed) == 0) {
  }
  if (fences) cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_device);
  cells[2] = cells[1];  // <- relaxed_flag
}

CORRECT(relaxed_flag_and_a_fence) {
  Array<int> cells(3, 0);
  relay_relaxed<<<2, 1>>>(cells, true);
  REQUIRE(cells.at(2) == 7);
}

__global__ void count_in_block(int* counts, int stride) {
  const cuda::atomic_ref<int, cuda::thread_scope_block> count(counts[blockIdx.x * stride]);
  count.fetch_add(1);  // <- block_scope_reference
}

CORRECT(block_scope_reference_for_each_block) {
  Array<int> counts(2, 0);
  count_in_block<<<2, 64>>>(counts, 1);
  REQUIRE(counts.at(1) == 64);
}

CASE(relaxed_flag, "global-race", "reads") {
  Array<int> cells(3, 0);
  relay_relaxed<<<2, 1>>>(cells, false);
}

CASE(block_scope_reference, "global-race", "block") {
  Array<int> counts(2, 0);
  count_in_block<<<2, 64>>>(counts, 0);
}

__global__ void largest(float* best) {
  const float mine = global_index() % 77;
  int* bits = reinterpret_cast<int*>(best);
  int seen = *bits;
  while (__int_as_float(seen) < mine) {
    const int expected = seen;
    seen = atomicCAS(bits, expected, __float_as_int(mine));
    if (seen == expected) break;
  }
}

CORRECT(plain_read_starts_a_compare_and_swap_loop) {
  Array<float> best(1, 0);
  largest<<<4, 64>>>(best);
  REQUIRE(best.at(0) == 76);
}

__global__ void search(const int* values, volatile int* found) {
  if (*found != 0) return;
  if (values[global_index()] == 40 && threadIdx.x == 0) *found = 1;
}

CORRECT(volatile_flag_ends_a_search) {
  Array<int> values(counting_to(64)), found(1, 0);
  search<<<64, 1>>>(values, found);
  REQUIRE(found.at(0) == 1);
}

__global__ void hand_over(int* out) {
  __shared__ int tile[32];
  if (threadIdx.x < 32) {
    tile[threadIdx.x] = threadIdx.x;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else if (threadIdx.x < 64) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[threadIdx.x - 32] = tile[63 - threadIdx.x];
  }
  __syncthreads();
}

CORRECT(named_barrier_between_two_warps) {
  Array<int> out(32);
  hand_over<<<1, 96>>>(out);
  REQUIRE(out.at(1) == 30);
}
