// What are the defaults of cudaDeviceGetLimit, and which settings are refused or rounded?
#include <cuda_runtime.h>
#include <show_status.h>

#include <cstdio>

__global__ void say() { printf("kernel_printed: 1\n"); }

static void get(const char* name, cudaLimit limit) {
  size_t value = 0;
  const cudaError_t status = cudaDeviceGetLimit(&value, limit);
  std::printf("%s: %s %zu\n", name, cudaGetErrorName(status), status == cudaSuccess ? value : 0);
  cudaGetLastError();
}

int main() {
  const auto unknown = static_cast<cudaLimit>(99);
  get("stack", cudaLimitStackSize);
  get("printf_fifo", cudaLimitPrintfFifoSize);
  get("malloc_heap", cudaLimitMallocHeapSize);
  get("sync_depth", cudaLimitDevRuntimeSyncDepth);
  get("pending_launches", cudaLimitDevRuntimePendingLaunchCount);
  get("l2_fetch_granularity", cudaLimitMaxL2FetchGranularity);
  get("unknown_limit", unknown);
  show("get_into_null", cudaDeviceGetLimit(nullptr, cudaLimitStackSize));

  show("set_unknown_limit", cudaDeviceSetLimit(unknown, 1));
  show("set_sync_depth", cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4));
  show("set_stack_2001", cudaDeviceSetLimit(cudaLimitStackSize, 2001));
  get("stack_after_2001", cudaLimitStackSize);
  show("set_stack_1_gib", cudaDeviceSetLimit(cudaLimitStackSize, size_t{1} << 30));
  show("set_l2_fetch_256", cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256));

  say<<<1, 1>>>();
  cudaDeviceSynchronize();
  show("set_printf_fifo_after_use", cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 16 << 20));
  return 0;
}
