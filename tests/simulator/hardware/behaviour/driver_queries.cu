// What do the Driver API's questions about kernels answer, and do its events and graphs work?
#include <cuda.h>
#include <cuda_runtime.h>

#include <cstdio>

__global__ void count(int* total) { atomicAdd(total, 1); }

static size_t CUDA_CB bytes_for_block(int threads) { return 128 * static_cast<size_t>(threads); }

static void show_best_block(const char* name, CUfunction kernel, CUoccupancyB2DSize bytes_for,
                            int limit) {
  int blocks = 0, threads = 0, sms = 0;
  cuDeviceGetAttribute(&sms, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0);
  const CUresult status =
      cuOccupancyMaxPotentialBlockSize(&blocks, &threads, kernel, bytes_for, 0, limit);
  std::printf("%s: %d, %d blocks of %d on an SM\n", name, status, blocks / sms, threads);
}

int main() {
  CUfunction kernel;
  cudaGetFuncBySymbol(&kernel, reinterpret_cast<const void*>(count));
  int major = 0, minor = 0, threads = 0, blocks = 0;
  size_t heap = 0;
  cuDeviceComputeCapability(&major, &minor, 0);
  cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel);
  cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 96, 0);
  cuCtxGetLimit(&heap, CU_LIMIT_MALLOC_HEAP_SIZE);
  std::printf("sm_%d%d, %d threads, %d blocks of 96, a heap of %zu\n", major, minor, threads,
              blocks, heap);
  show_best_block("any_size", kernel, nullptr, 0);
  show_best_block("at_most_200", kernel, nullptr, 200);
  show_best_block("with_shared_memory", kernel, bytes_for_block, 0);

  CUstream stream;
  CUevent start, end;
  CUdeviceptr total;
  CUgraph graph;
  CUgraphExec executable;
  void* arguments[] = {&total};
  cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, -1);
  cuEventCreate(&start, CU_EVENT_DEFAULT);
  cuEventCreate(&end, CU_EVENT_DEFAULT);
  cuMemAllocManaged(&total, sizeof(int), CU_MEM_ATTACH_GLOBAL);
  *reinterpret_cast<int*>(total) = 0;
  cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  cuLaunchCooperativeKernel(kernel, 2, 1, 1, 32, 1, 1, 0, stream, arguments);
  cuStreamEndCapture(stream, &graph);
  cuGraphInstantiate(&executable, graph, 0);
  cuEventRecord(start, stream);
  cuGraphLaunch(executable, stream);
  cuGraphLaunch(executable, stream);
  cuEventRecord(end, stream);
  cuEventSynchronize(end);
  float milliseconds = 0;
  std::printf("elapsed_time: %d\n", cuEventElapsedTime(&milliseconds, start, end));
  std::printf("stream_query: %d\n", cuStreamQuery(stream));
  std::printf("total: %d\n", *reinterpret_cast<int*>(total));
  cuGraphExecDestroy(executable);
  cuGraphDestroy(graph);
  cuMemFree(total);
  return 0;
}
