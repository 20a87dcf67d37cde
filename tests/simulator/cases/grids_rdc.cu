// Grids that synchronise, and grids that launch others.
#include <cooperative_groups.h>

#include "case.h"

namespace cg = cooperative_groups;

constexpr int kBlocks = 12;
constexpr int kThreads = 64;
constexpr int kCount = kBlocks * kThreads;

// Each round moves every value to the block before.
__global__ void rotate(int* values, int rounds, bool waits_for_readers) {
  const cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < rounds; ++round) {
    const int value = values[(global_index() + kThreads) % kCount];  // <- one_barrier_too_few
    if (waits_for_readers || round == 0) grid.sync();                // <- plain_launch
    values[global_index()] = value;                                  // <- one_barrier_too_few
    grid.sync();
  }
}

template <typename... Arguments>
cudaError_t launch_together(void (*kernel)(Arguments...), int blocks, Arguments... arguments) {
  void* addresses[] = {&arguments...};
  return cudaLaunchCooperativeKernel(kernel, blocks, kThreads, addresses);  // <- too_many_blocks
}

CORRECT(grid_barrier_orders_blocks) {
  Array<int> values(counting_to(kCount));
  REQUIRE(launch_together(rotate, kBlocks, values + 0, 5, true) == cudaSuccess);
  REQUIRE(values.at(1) == 5 * kThreads + 1);
}

CORRECT(cooperative_by_attribute_in_a_graph) {
  const Stream stream;
  Array<int> values(counting_to(kCount));
  cudaLaunchAttribute attribute{cudaLaunchAttributeCooperative};
  attribute.val.cooperative = 1;
  const cudaLaunchConfig_t config{kBlocks, kThreads, 0, stream, &attribute, 1};
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaLaunchKernelEx(&config, rotate, values + 0, 1, true);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, stream);
  cudaGraphLaunch(executable, stream);
  REQUIRE(values.at(0) == 2 * kThreads);
}

__global__ void describe_grid(int* out) { *out = cg::this_grid().is_valid() ? 1 : 2; }

CORRECT(grid_group_without_a_barrier) {
  Array<int> out(1);
  describe_grid<<<1, 1>>>(out);
  REQUIRE(out.at(0) == 2);
}

CASE(one_barrier_too_few, "global-race", "values") {
  Array<int> values(counting_to(kCount));
  launch_together(rotate, kBlocks, values + 0, 2, false);
}

CASE(plain_launch, "bad-launch", "its launch is not cooperative") {
  Array<int> values(counting_to(kCount));
  rotate<<<kBlocks, kThreads>>>(values, 1, true);  // <- plain_launch
}

CASE(too_many_blocks, "bad-launch", "100000 cooperating blocks") {
  launch_together(describe_grid, 100000, static_cast<int*>(nullptr));
}

__global__ void leave_early(int blocks) {
  if (blockIdx.x >= blocks) return;
  cg::this_grid().sync();  // <- block_skips_the_barrier
}

CASE(block_skips_the_barrier, "barrier-divergence", "block 3 ends without reaching it") {
  launch_together(leave_early, 4, 3);
}

__global__ void append(int* values, int digit) {
  values[threadIdx.x] = values[threadIdx.x] * 10 + digit;  // <- child_out_of_bounds
}

__global__ void launch_in_order(int* values, int* copy) {
  values[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x != 0) return;
  append<<<1, 64, 0, cudaStreamTailLaunch>>>(values, 5);
  append<<<1, 64>>>(values, 2);
  cudaStream_t stream;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaEventRecord(event, nullptr);
  cudaStreamWaitEvent(stream, event, 0);
  append<<<1, 64, 0, stream>>>(values, 3);
  cudaMemcpyAsync(copy, values, 64 * sizeof(int), cudaMemcpyDeviceToDevice, stream);
  cudaMemsetAsync(copy, 0, sizeof(int), stream);
  append<<<1, 64, 0, stream>>>(values, 4);
  cudaEventDestroy(event);
  cudaStreamDestroy(stream);
}

CORRECT(children_run_in_the_order_of_their_streams) {
  Array<int> values(64), copy(64);
  launch_in_order<<<1, 64>>>(values, copy);
  append<<<1, 64>>>(values, 6);
  REQUIRE(values.at(63) == 123456 && copy.at(63) == 123 && copy.at(0) == 0);
}

__global__ void join_halves(int* values, int half) { values[0] += values[half]; }

__global__ void add_up(int* values, int count) {
  if (count == 1) return;
  add_up<<<1, 1, 0, cudaStreamFireAndForget>>>(values, count / 2);
  add_up<<<1, 1, 0, cudaStreamFireAndForget>>>(values + count / 2, count / 2);
  join_halves<<<1, 1, 0, cudaStreamTailLaunch>>>(values, count / 2);
}

CORRECT(recursive_launches) {
  Array<int> values(counting_to(64));
  add_up<<<1, 1>>>(values, 64);
  REQUIRE(values.at(0) == 63 * 32);
}

__global__ void count_down(int* steps, int left) {
  ++*steps;
  if (left > 1) count_down<<<1, 1, 0, cudaStreamTailLaunch>>>(steps, left - 1);
}

CORRECT(long_chain_of_tail_launches) {
  Array<int> steps(1, 0);
  count_down<<<1, 1>>>(steps, 1000);
  REQUIRE(steps.at(0) == 1000);
}

__global__ void launch_threads(int* values, int threads, int* statuses) {
  append<<<1, threads>>>(values, 1);  // <- child_too_large
  statuses[0] = cudaGetLastError();
  statuses[1] = cudaGetLastError();
  statuses[2] = cudaGetErrorString(cudaSuccess)[0];
}

CASE(child_too_large, "bad-launch", "2048 threads in a block") {
  Array<int> values(32, 0), statuses(3);
  launch_threads<<<1, 1>>>(values, 2048, statuses);
  REQUIRE(statuses.to_host() == std::vector<int>({cudaErrorInvalidConfiguration, 0, 'n'}));
}

CASE(child_out_of_bounds, "out-of-bounds", "values[32]") {
  Array<int> values(32, 0), statuses(3);
  launch_threads<<<1, 1>>>(values, 33, statuses);
}

__global__ void read_result(int* values, int* result) {
  append<<<1, 32>>>(values, 1);  // <- parent_reads_childs_result
  *result = values[3];           // <- parent_reads_childs_result
}

CASE(parent_reads_childs_result, "missing-sync", "cudaStreamTailLaunch") {
  Array<int> values(32, 0), result(1);
  read_result<<<1, 1>>>(values, result);
}

__global__ void launch_too_soon(int* values) {
  values[threadIdx.x] = 1;                             // <- no_barrier_before_launch
  if (threadIdx.x == 0) append<<<1, 64>>>(values, 2);  // <- no_barrier_before_launch
}

CASE(no_barrier_before_launch, "missing-sync", "__syncthreads()") {
  Array<int> values(64, 0);
  launch_too_soon<<<1, 64>>>(values);
}

__global__ void launch_from_each_block(int* values) {
  append<<<1, 32>>>(values, 1);  // <- siblings_race
}

CASE(siblings_race, "missing-sync", "Each block has its own default stream") {
  Array<int> values(32, 0);
  launch_from_each_block<<<2, 1>>>(values);
}

__global__ void share_with_child(int* values, bool is_shared) {
  __shared__ int tile[32];
  append<<<1, 32>>>(is_shared ? tile : values, 1);  // <- shared_memory_for_a_child
}

CASE(shared_memory_for_a_child, "bad-launch", "parent's shared memory") {
  share_with_child<<<1, 1>>>(nullptr, true);
}
