// Asks the simulator whether two copies may overlap, after each of the ways to order them.
#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "cudalabs/simulator.h"

namespace cudalabs::sim {
namespace {

using Cause = Ordering::Cause;

class Order : public ::testing::Test {
 protected:
  void SetUp() override {
    reset();
    cudaMalloc(&device, 1024);
    cudaMallocHost(&pinned, 1024);
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaStreamCreateWithFlags(&non_blocking, cudaStreamNonBlocking);
    cudaEventCreate(&event);
  }

  void TearDown() override {
    EXPECT_TRUE(findings().empty());
    reset();
  }

  // Copies are told apart by their sizes. They only read, so none conflicts with another.
  void download(std::size_t bytes, cudaStream_t stream, void* to = nullptr) {
    if (to == nullptr) to = static_cast<char*>(pinned) + 16 * bytes;
    cudaMemcpyAsync(to, device, bytes, cudaMemcpyDeviceToHost, stream);
  }

  void wait(cudaStream_t waiting, cudaStream_t awaited) {
    cudaEventRecord(event, awaited);
    cudaStreamWaitEvent(waiting, event);
  }

  static Copy copy_of(std::size_t bytes) {
    cudaDeviceSynchronize();
    const std::vector<Copy> all = copies();
    return all.at(std::ranges::find(all, bytes, &Copy::bytes) - all.begin());
  }

  static std::optional<Ordering> order(std::size_t one_size, std::size_t other_size) {
    const Copy one = copy_of(one_size);
    const Copy other = copy_of(other_size);
    return order_between({one.stream, one.sequence}, {other.stream, other.sequence});
  }

  void* device = nullptr;
  void* pinned = nullptr;
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaStream_t non_blocking = nullptr;
  cudaEvent_t event = nullptr;
};

TEST_F(Order, HoldsWithinAStreamAndNotBetweenStreams) {
  download(1, first);
  download(2, second);
  download(3, first);
  EXPECT_EQ(order(1, 3).value().cause, Cause::SameStream);
  EXPECT_FALSE(order(1, 2));
  EXPECT_FALSE(order(3, 2));
}

TEST_F(Order, TheDefaultStreamPartsAllButNonBlockingStreams) {
  download(1, first);
  cudaEventRecord(event, nullptr);
  download(2, second);
  download(3, non_blocking);
  download(4, nullptr);
  EXPECT_EQ(order(1, 2).value().cause, Cause::DefaultStream);
  EXPECT_EQ(order(1, 2).value().call, "cudaEventRecord");
  EXPECT_EQ(order(2, 4).value().call, "cudaMemcpyAsync");
  EXPECT_FALSE(order(1, 3));
  EXPECT_FALSE(order(3, 4));
}

TEST_F(Order, AnEventOrdersOnlyWhatPrecedesItAndWhatFollowsTheWait) {
  download(1, first);
  download(2, second);
  wait(second, first);
  download(3, first);
  download(4, second);
  EXPECT_EQ(order(1, 4).value().cause, Cause::EventWait);
  EXPECT_EQ(order(4, 1).value().call, "cudaStreamWaitEvent");
  EXPECT_FALSE(order(1, 2));
  EXPECT_FALSE(order(3, 4));
}

TEST_F(Order, AWaitBeforeTheRecordOrdersNothing) {
  download(1, first);
  cudaStreamWaitEvent(second, event);
  cudaEventRecord(event, first);
  download(2, second);
  EXPECT_FALSE(order(1, 2));
}

TEST_F(Order, PassesThroughAThirdStream) {
  download(1, first);
  wait(second, first);
  wait(non_blocking, second);
  download(2, non_blocking);
  EXPECT_EQ(order(1, 2).value().cause, Cause::EventWait);
}

TEST_F(Order, TheHostOrdersOnlyWhatItWaitedFor) {
  download(1, first);
  download(2, second);
  cudaStreamSynchronize(first);
  download(3, non_blocking);
  EXPECT_EQ(order(1, 3).value().cause, Cause::HostWait);
  EXPECT_EQ(order(1, 3).value().call, "cudaStreamSynchronize");
  EXPECT_FALSE(order(2, 3));
  EXPECT_FALSE(order(1, 2));
}

TEST_F(Order, PollingIsWaiting) {
  download(1, first);
  while (cudaStreamQuery(first) == cudaErrorNotReady) {
  }
  download(2, second);
  EXPECT_EQ(order(1, 2).value().call, "cudaStreamQuery");
}

TEST_F(Order, ADownloadToPageableMemoryHoldsUpTheHost) {
  char pageable = 0;
  download(1, first, &pageable);
  download(2, second);
  EXPECT_EQ(order(1, 2).value().cause, Cause::PageableCopy);
  EXPECT_TRUE(copy_of(1).pageable);
  EXPECT_FALSE(copy_of(2).pageable);
}

TEST_F(Order, InAGraphFollowsItsEdges) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  download(1, first);
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  download(2, first);
  wait(second, first);
  download(3, first);
  download(4, second);
  wait(first, second);
  download(5, first);
  cudaStreamEndCapture(first, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, first);
  download(6, first);
  EXPECT_FALSE(order(3, 4));
  EXPECT_TRUE(order(1, 4));
  EXPECT_TRUE(order(2, 5));
  EXPECT_TRUE(order(4, 6));
  EXPECT_EQ(copy_of(4).graph_launch, 1U);
  EXPECT_EQ(copy_of(6).graph_launch, 0U);
}

TEST_F(Order, IsNotGuessedOnceTheLogIsFull) {
  for (int i = 0; i <= 10'000; ++i) {
    wait(second, first);
  }
  download(1, first);
  download(2, non_blocking);
  EXPECT_THROW(order(1, 2), std::out_of_range);
}

}  // namespace
}  // namespace cudalabs::sim
