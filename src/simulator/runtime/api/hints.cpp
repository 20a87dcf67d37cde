// Calls that steer caches, the placing of managed memory and profilers. None of those is modelled,
// so a hint is checked and at most remembered.
#include "runtime/runtime.h"

using namespace cudalabs::sim;

namespace {

void do_nothing(Runtime& /*runtime*/) {}

// Null for memory that is not managed.
Buffer* find_managed(Runtime& runtime, const void* pointer, size_t bytes) {
  Buffer* buffer = runtime.memory.find(address_of(pointer));
  const bool is_managed =
      buffer != nullptr && buffer->is_host_visible() && !buffer->is_host_memory();
  return is_managed && buffer->contains(address_of(pointer), bytes) ? buffer : nullptr;
}

// Hints are kept for a whole buffer, whichever part of it they name.
PlacementHints& placement_of(Runtime& runtime, const void* pointer, size_t bytes) {
  return required(find_managed(runtime, pointer, bytes)).placement;
}

void check_location(Runtime& runtime, int device) {
  require(device == cudaCpuDeviceId || runtime.is_device(device), cudaErrorInvalidDevice);
}

cudaError_t prefetch(std::string_view name, const void* pointer, size_t bytes, int device,
                     cudaStream_t stream) {
  return refusable_call(name, [&](Runtime& runtime) {
    runtime.stream(stream);
    check_location(runtime, device);
    placement_of(runtime, pointer, bytes).last_prefetch = device;
  });
}

cudaError_t advise(std::string_view name, const void* pointer, size_t bytes,
                   cudaMemoryAdvise advice, int device) {
  return refusable_call(name, [&](Runtime& runtime) {
    PlacementHints& hints = placement_of(runtime, pointer, bytes);
    switch (advice) {
      case cudaMemAdviseSetReadMostly: hints.is_read_mostly = true; return;
      case cudaMemAdviseUnsetReadMostly: hints.is_read_mostly = false; return;
      case cudaMemAdviseSetPreferredLocation:
        check_location(runtime, device);
        hints.preferred = device;
        return;
      case cudaMemAdviseUnsetPreferredLocation: hints.preferred = cudaInvalidDeviceId; return;
      case cudaMemAdviseSetAccessedBy:
      case cudaMemAdviseUnsetAccessedBy: check_location(runtime, device); return;
    }
    throw Refusal{cudaErrorInvalidValue};
  });
}

#if CUDART_VERSION >= 12020
int device_at(cudaMemLocation location) {
  return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}
#endif

}  // namespace

extern "C" {

cudaError_t cudaProfilerStart() { return refusable_call(__func__, do_nothing); }
cudaError_t cudaProfilerStop() { return refusable_call(__func__, do_nothing); }
cudaError_t cudaCtxResetPersistingL2Cache() { return refusable_call(__func__, do_nothing); }

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return api_call(__func__, [&](Runtime& runtime) {
    require(preference <= cudaFuncCachePreferEqual);
    return give(&runtime.device().cache_preference, preference);
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* result) {
  return api_call(
      __func__, [&](Runtime& runtime) { return give(result, runtime.device().cache_preference); });
}

// Banks have been four bytes wide on every GPU since Maxwell, whatever a program asks for.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) {
  return refusable_call(__func__, do_nothing);
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* result) {
  return api_call(
      __func__, [&](Runtime& /*runtime*/) { return give(result, cudaSharedMemBankSizeFourByte); });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    runtime.stream(stream).hints[attribute] = required(value);
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   cudaStreamAttrValue* result) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    required(result) = runtime.stream(stream).hints[attribute];
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return refusable_call(
      __func__, [&](Runtime& runtime) { runtime.stream(to).hints = runtime.stream(from).hints; });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes,
                                     unsigned /*flags*/) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    runtime.stream(stream);
    require(find_managed(runtime, pointer, bytes) != nullptr);
  });
}

cudaError_t cudaMemRangeGetAttribute(void* result, size_t result_bytes,
                                     cudaMemRangeAttribute attribute, const void* pointer,
                                     size_t bytes) {
  return api_call(__func__, [&](Runtime& runtime) {
    const PlacementHints& hints = placement_of(runtime, pointer, bytes);
    require(result_bytes >= sizeof(int));
    int* const answer = static_cast<int*>(result);
    switch (attribute) {
      case cudaMemRangeAttributeReadMostly: return give(answer, hints.is_read_mostly);
      case cudaMemRangeAttributePreferredLocation: return give(answer, hints.preferred);
      case cudaMemRangeAttributeLastPrefetchLocation: return give(answer, hints.last_prefetch);
      default: throw Unsupported("this attribute of cudaMemRangeGetAttribute");
    }
  });
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation to,
                                 unsigned /*flags*/, cudaStream_t stream) {
  return prefetch(__func__, pointer, bytes, device_at(to), stream);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation at) {
  return advise(__func__, pointer, bytes, advice, device_at(at));
}
#else
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                 cudaStream_t stream) {
  return prefetch(__func__, pointer, bytes, device, stream);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
  return advise(__func__, pointer, bytes, advice, device);
}
#endif

#if CUDART_VERSION >= 12020 && CUDART_VERSION < 13000
cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t bytes, cudaMemLocation to,
                                    unsigned /*flags*/, cudaStream_t stream) {
  return prefetch(__func__, pointer, bytes, device_at(to), stream);
}

cudaError_t cudaMemAdvise_v2(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                             cudaMemLocation at) {
  return advise(__func__, pointer, bytes, advice, device_at(at));
}
#endif

}  // extern "C"
