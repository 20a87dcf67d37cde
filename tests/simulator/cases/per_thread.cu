// Programs that are built with --default-stream per-thread.
#include <thread>

#include "case.h"

#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
#error "This file needs --default-stream per-thread."
#endif

__global__ void increment(int* values) { ++values[threadIdx.x]; }

CORRECT(each_thread_keeps_its_own_order) {
  const auto count = [] {
    Array<int> values(32);
    cudaMemsetAsync(values, 0, 32 * sizeof(int));
    increment<<<1, 32>>>(values);
    increment<<<1, 32, 0, cudaStreamPerThread>>>(values);
    REQUIRE(values.at(31) == 2);
  };
  std::thread other(count);
  count();
  other.join();
}

// The legacy stream cannot be captured.
CORRECT(default_stream_is_captured) {
  Array<int> values(32, 0);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  REQUIRE(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal) == cudaSuccess);
  increment<<<1, 32>>>(values);
  REQUIRE(cudaStreamEndCapture(nullptr, &graph) == cudaSuccess);
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, nullptr);
  cudaGraphLaunch(executable, nullptr);
  REQUIRE(values.at(0) == 2);
}

CASE(default_stream_no_longer_waits, "missing-sync", "increment") {
  Array<int> values(32, 0);
  const Stream stream;
  increment<<<1, 32, 0, stream>>>(values);  // <- default_stream_no_longer_waits
  increment<<<1, 32>>>(values);             // <- default_stream_no_longer_waits
  cudaDeviceSynchronize();
}
