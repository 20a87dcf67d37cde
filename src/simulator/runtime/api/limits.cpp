// cudaDeviceGetLimit and cudaDeviceSetLimit. Of these limits, the heap's and the stack's are
// enforced.
#include "runtime/runtime.h"

using namespace cudalabs::sim;

namespace {

// Limits are ints here, since a program may pass a number that is no cudaLimit.
std::size_t default_limit(const DeviceProfile& device, int limit) {
  switch (limit) {
    case cudaLimitStackSize: return DeviceTraits::kDefaultStackLimit;
    case cudaLimitPrintfFifoSize: return 8448 * std::size_t{1024};
    case cudaLimitMallocHeapSize: return DeviceHeap().size;
    case cudaLimitDevRuntimeSyncDepth:
      require(device.major < 9, cudaErrorUnsupportedLimit);
      return 2;
    case cudaLimitDevRuntimePendingLaunchCount: return 2048;
    case cudaLimitMaxL2FetchGranularity: return 64;
    case cudaLimitPersistingL2CacheSize: return 0;
    default: throw Refusal{cudaErrorInvalidValue};
  }
}

}  // namespace

extern "C" {

cudaError_t cudaDeviceGetLimit(size_t* result, cudaLimit which) {
  const int limit = which;
  return api_call(__func__, [&](Runtime& runtime) {
    const std::size_t unset = default_limit(runtime.profile(), limit);
    return give(result, runtime.device().limits.try_emplace(limit, unset).first->second);
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit which, size_t value) {
  const int limit = which;
  constexpr std::size_t kMaxStackBytes = std::size_t{512} * 1024;
  constexpr std::size_t kMaxFetchBytes = 128;
  return refusable_call(__func__, [&](Runtime& runtime) {
    default_limit(runtime.profile(), limit);  // refuses those that the device lacks
    runtime.queue.run_ahead();                // queued kernels have the old limits
    Device& device = runtime.device();
    if (limit == cudaLimitStackSize) {
      require(value <= kMaxStackBytes);
      value = round_up(value, 16);
    } else if (limit == cudaLimitMaxL2FetchGranularity) {
      require(value <= kMaxFetchBytes);
    } else if (limit == cudaLimitPrintfFifoSize) {
      require(!device.has_printed);
    } else if (limit == cudaLimitMallocHeapSize) {
      require(!device.heap.has_been_used);
      device.heap.size = value;
    }
    device.limits[limit] = value;
  });
}

}  // extern "C"
