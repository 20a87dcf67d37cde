// The Driver API's limits, hints and questions about kernels, by way of the runtime's functions.
#include "runtime/driver_call.h"

using namespace cudalabs::sim;

extern "C" {

CUresult cuCtxGetLimit(size_t* result, CUlimit limit) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    return cudaDeviceGetLimit(result, static_cast<cudaLimit>(limit));
  });
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    return cudaDeviceSetLimit(static_cast<cudaLimit>(limit), value);
  });
}

CUresult cuCtxSetCacheConfig(CUfunc_cache preference) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    return cudaDeviceSetCacheConfig(static_cast<cudaFuncCache>(preference));
  });
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache preference) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    return cudaFuncSetCacheConfig(function, static_cast<cudaFuncCache>(preference));
  });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    return cudaFuncSetAttribute(function, static_cast<cudaFuncAttribute>(attribute), value);
  });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int threads,
                                                     size_t shared_bytes) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
  });
}

CUresult cuDeviceCanAccessPeer(int* result, CUdevice device, CUdevice peer) {
  return driver_call(__func__, DriverNeeds::Init, [&](Runtime& /*runtime*/) {
    return cudaDeviceCanAccessPeer(result, device, peer);
  });
}

CUresult cuDeviceGetPCIBusId(char* name, int length, CUdevice device) {
  return driver_call(__func__, DriverNeeds::Init, [&](Runtime& /*runtime*/) {
    return cudaDeviceGetPCIBusId(name, length, device);
  });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return driver_call(__func__, DriverNeeds::Init, [&](Runtime& runtime) {
    require(runtime.is_device(device), cudaErrorInvalidDevice);
    required(major) = runtime.machine.devices[device].major;
    return give(minor, runtime.machine.devices[device].minor);
  });
}

CUresult cuFuncGetAttribute(int* result, CUfunction_attribute attribute, CUfunction function) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    cudaFuncAttributes all{};
    if (const cudaError_t status = cudaFuncGetAttributes(&all, function)) return status;
    switch (attribute) {
      case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return give(result, all.maxThreadsPerBlock);
      case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return give(result, all.sharedSizeBytes);
      case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return give(result, all.constSizeBytes);
      case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return give(result, all.localSizeBytes);
      case CU_FUNC_ATTRIBUTE_NUM_REGS: return give(result, all.numRegs);
      case CU_FUNC_ATTRIBUTE_PTX_VERSION: return give(result, all.ptxVersion);
      case CU_FUNC_ATTRIBUTE_BINARY_VERSION: return give(result, all.binaryVersion);
      case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
        return give(result, all.maxDynamicSharedSizeBytes);
      case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
        return give(result, all.preferredShmemCarveout);
      default: return attribute < CU_FUNC_ATTRIBUTE_MAX ? give(result, 0) : cudaErrorInvalidValue;
    }
  });
}

// The largest block size of those that put the most threads on an SM.
CUresult cuOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                          int block_size_limit) {
  return driver_call(__func__, [&](Runtime& runtime) {
    require(grid_size != nullptr && block_size != nullptr && block_size_limit >= 0);
    int limit = runtime.profile().max_threads_per_block;
    if (block_size_limit != 0) limit = std::min(limit, block_size_limit);
    *grid_size = 0;
    *block_size = 0;
    int most_threads = 0;
    for (int threads = limit; threads > 0; threads = (threads - 1) / kWarpSize * kWarpSize) {
      int blocks = 0;
      const size_t bytes = shared_bytes_for != nullptr ? shared_bytes_for(threads) : shared_bytes;
      if (const cudaError_t status =
              cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, threads, bytes))
        return status;
      if (blocks * threads <= most_threads) continue;
      most_threads = blocks * threads;
      *grid_size = blocks * runtime.profile().sm_count;
      *block_size = threads;
    }
    return cudaSuccess;
  });
}

}  // extern "C"
