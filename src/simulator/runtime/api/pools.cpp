// Stream-ordered memory, and the pools that it comes from.
#include "runtime/allocations.h"

using namespace cudalabs::sim;

namespace {

// The other attributes are 64 bits wide.
bool is_switch(cudaMemPoolAttr attribute) {
  require(attribute >= cudaMemPoolReuseFollowEventDependencies &&
          attribute <= cudaMemPoolAttrUsedMemHigh);
  return attribute < cudaMemPoolAttrReleaseThreshold;
}

int checked_device(Runtime& runtime, int device) {
  require(runtime.is_device(device), cudaErrorInvalidDevice);
  return device;
}

}  // namespace

extern "C" {

cudaError_t cudaMallocAsync(void** result, size_t bytes, cudaStream_t handle) {
  return stream_call(__func__, handle, [&](Runtime& runtime, Stream& stream) {
    require(result != nullptr);
    const Address pool = runtime.pools.current_of(stream.device);
    return give(result, pointer_to(allocate_in_stream(runtime, stream, pool, bytes)));
  });
}

cudaError_t cudaMallocFromPoolAsync(void** result, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t handle) {
  return stream_call(__func__, handle, [&](Runtime& runtime, Stream& stream) {
    require(result != nullptr);
    return give(result, pointer_to(allocate_in_stream(runtime, stream, address_of(pool), bytes)));
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t handle) {
  return stream_call(__func__, handle, [&](Runtime& runtime, Stream& stream) {
    if (pointer != nullptr) free_in_stream(runtime, stream, address_of(pointer));
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* result, int device) {
  return api_call(__func__, [&](Runtime& runtime) {
    return give(result, pointer_to(runtime.pools.default_of(checked_device(runtime, device))));
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* result, int device) {
  return api_call(__func__, [&](Runtime& runtime) {
    return give(result, pointer_to(runtime.pools.current_of(checked_device(runtime, device))));
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    runtime.pools.set_current(checked_device(runtime, device), address_of(pool));
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* result, const cudaMemPoolProps* properties) {
  return api_call(__func__, [&](Runtime& runtime) {
    require(result != nullptr && required(properties).allocType == cudaMemAllocationTypePinned);
    require(properties->location.type != cudaMemLocationTypeInvalid);
    if (properties->location.type != cudaMemLocationTypeDevice)
      throw Unsupported("pools of host memory");
    require(runtime.is_device(properties->location.id));
    return give(result, pointer_to(runtime.pools.create(properties->location.id)));
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return refusable_call(__func__,
                        [&](Runtime& runtime) { runtime.pools.destroy(address_of(pool)); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes) {
  return refusable_call(
      __func__, [&](Runtime& runtime) { runtime.pools.pool(address_of(pool)).trim_to(bytes); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* result) {
  return api_call(__func__, [&](Runtime& runtime) {
    auto& attributes = runtime.pools.pool(address_of(pool)).attributes;
    return is_switch(attribute) ? give(static_cast<int*>(result), attributes[attribute])
                                : give(static_cast<std::uint64_t*>(result), attributes[attribute]);
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    auto& attributes = runtime.pools.pool(address_of(pool)).attributes;
    const std::uint64_t number = is_switch(attribute)
                                     ? required(static_cast<int*>(value))
                                     : required(static_cast<std::uint64_t*>(value));
    // Of the statistics, only the high-water marks can be set, and only to 0.
    const bool is_high_mark =
        attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
    require(attribute <= cudaMemPoolAttrReleaseThreshold || (is_high_mark && number == 0));
    attributes[attribute] = number;
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* rights,
                                 size_t count) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    require(rights != nullptr || count == 0);
    for (const cudaMemAccessDesc& right : std::span(rights, count)) {
      runtime.pools.pool(address_of(pool)).access[checked_device(runtime, right.location.id)] =
          right.flags;
    }
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* result, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return api_call(__func__, [&](Runtime& runtime) {
    const int device = checked_device(runtime, required(location).id);
    return give(result, runtime.pools.pool(address_of(pool)).access[device]);
  });
}

// Graphs keep no memory between their launches here.
cudaError_t cudaDeviceGraphMemTrim(int device) {
  return refusable_call(__func__, [&](Runtime& runtime) { checked_device(runtime, device); });
}

}  // extern "C"
