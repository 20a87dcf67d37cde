// What a program has finished with must cost nothing, however much of it there has been.
#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include "cudalabs/simulator.h"
#include "runtime/kernel_work.h"

namespace cudalabs::sim {
namespace {

class Growth : public ::testing::Test {
 protected:
  static constexpr int kRounds = 3000;

  void SetUp() override {
    reset();
    cudaMalloc(&device, 64);
  }

  void TearDown() override {
    EXPECT_TRUE(findings().empty());
    reset();
  }

  // All later work carries a copy of these marks.
  static std::size_t marks_kept() {
    cudaDeviceSynchronize();
    cudaEvent_t event = nullptr;
    cudaEventCreate(&event);
    cudaEventRecord(event, nullptr);
    return Runtime::get().event(event).frontier.marks().size();
  }

  void* device = nullptr;
};

TEST_F(Growth, DestroyedStreamsAreForgotten) {
  for (int i = 0; i < kRounds; ++i) {
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    cudaMemsetAsync(device, 0, 4, stream);
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
  EXPECT_LT(marks_kept(), 100U);
  EXPECT_EQ(Runtime::get().queue.find_stream(kRounds), nullptr);
}

TEST_F(Growth, BranchesOfFinishedGraphsAreForgotten) {
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddEmptyNode(&node, graph, nullptr, 0);
  cudaGraphAddEmptyNode(&node, graph, nullptr, 0);
  cudaGraphInstantiate(&executable, graph, 0);
  for (int i = 0; i < kRounds; ++i) {
    ASSERT_EQ(cudaGraphLaunch(executable, nullptr), cudaSuccess);
  }
  EXPECT_LT(marks_kept(), 100U);
}

TEST_F(Growth, ALaunchGuardsOnlyTheManagedBuffersThatItCanReach) {
  std::vector<void*> buffers(kRounds);
  for (void*& buffer : buffers) {
    cudaMallocManaged(&buffer, sizeof(void*));
  }
  *static_cast<void**>(buffers[1]) = buffers[7];
  const auto arguments = std::as_bytes(std::span(buffers).subspan(1, 1));
  EXPECT_EQ(reachable_host_visible_buffers(Runtime::get(), arguments).size(), 2U);
}

TEST_F(Growth, AGraphThatNeverRanGivesBackItsMemory) {
  const std::uint64_t before = Runtime::get().memory.bytes_in_use();
  cudaGraph_t graph = nullptr;
  void* scratch = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  ASSERT_EQ(cudaMallocAsync(&scratch, 1024, cudaStreamPerThread), cudaSuccess);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphDestroy(graph);
  EXPECT_EQ(Runtime::get().memory.bytes_in_use(), before);
}

}  // namespace
}  // namespace cudalabs::sim
