// What a device says about itself.
#include "runtime/occupancy.h"

using namespace cudalabs::sim;

namespace {

// Features that the simulator lacks, such as textures, are left at zero.
cudaDeviceProp properties_of(const DeviceProfile& device, int ordinal) {
  cudaDeviceProp properties{};
  device.name.copy(properties.name, sizeof properties.name - 1);
  properties.major = device.major;
  properties.minor = device.minor;
  properties.multiProcessorCount = device.sm_count;
  properties.totalGlobalMem = device.global_memory_bytes;
  properties.totalConstMem = device.constant_memory_bytes;
  properties.sharedMemPerBlock = device.shared_bytes_per_block;
  properties.sharedMemPerBlockOptin = device.shared_bytes_per_block_opt_in;
  properties.sharedMemPerMultiprocessor = device.shared_bytes_per_sm;
  properties.reservedSharedMemPerBlock = reserved_shared_bytes(device);
  properties.regsPerBlock = device.registers_per_block;
  properties.regsPerMultiprocessor = device.registers_per_sm;
  properties.warpSize = device.warp_size;
  properties.memPitch = device.max_pitch_bytes;
  properties.maxThreadsPerBlock = device.max_threads_per_block;
  properties.maxThreadsPerMultiProcessor = device.max_threads_per_sm;
  properties.maxBlocksPerMultiProcessor = device.max_blocks_per_sm;
  properties.maxThreadsDim[0] = device.max_block_x;
  properties.maxThreadsDim[1] = device.max_block_y;
  properties.maxThreadsDim[2] = device.max_block_z;
  properties.maxGridSize[0] = device.max_grid_x;
  properties.maxGridSize[1] = device.max_grid_y;
  properties.maxGridSize[2] = device.max_grid_z;
  properties.textureAlignment = device.texture_alignment;
  properties.texturePitchAlignment = 32;
  properties.memoryBusWidth = device.memory_bus_bits;
  properties.l2CacheSize = device.l2_cache_bytes;
  if (device.major >= 8) {  // in an H200's proportions
    properties.persistingL2CacheMaxSize = properties.l2CacheSize / 8 * 5;
    properties.accessPolicyMaxWindowSize = 128 << 20;
  }
  properties.asyncEngineCount = device.copy_engines;
  properties.integrated = device.integrated ? 1 : 0;
  properties.ECCEnabled = device.ecc ? 1 : 0;
  properties.pciBusID = ordinal + 1;
  properties.concurrentKernels = 1;
  properties.unifiedAddressing = 1;
  properties.managedMemory = 1;
  properties.concurrentManagedAccess = 1;
  properties.canMapHostMemory = 1;
  properties.hostRegisterSupported = 1;
  properties.canUseHostPointerForRegisteredMem = 1;
  properties.streamPrioritiesSupported = 1;
  properties.globalL1CacheSupported = 1;
  properties.localL1CacheSupported = 1;
  properties.computePreemptionSupported = 1;
  properties.cooperativeLaunch = 1;
  properties.memoryPoolsSupported = 1;
#if CUDART_VERSION < 13000
  properties.clockRate = device.clock_khz;
  properties.memoryClockRate = device.memory_clock_khz;
  properties.kernelExecTimeoutEnabled = device.kernel_timeout ? 1 : 0;
  properties.deviceOverlap = device.copy_engines > 0 ? 1 : 0;
  properties.singleToDoublePrecisionPerfRatio = device.fp32_to_fp64_ratio;
#endif
  return properties;
}

std::int64_t attribute_of(const DeviceProfile& device, int ordinal, cudaDeviceAttr attribute) {
  const cudaDeviceProp properties = properties_of(device, ordinal);
  switch (attribute) {
    case cudaDevAttrClockRate: return device.clock_khz;
    case cudaDevAttrMemoryClockRate: return device.memory_clock_khz;
    case cudaDevAttrKernelExecTimeout: return device.kernel_timeout ? 1 : 0;
    case cudaDevAttrGpuOverlap: return device.copy_engines > 0 ? 1 : 0;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return device.fp32_to_fp64_ratio;
    case cudaDevAttrComputeCapabilityMajor: return properties.major;
    case cudaDevAttrComputeCapabilityMinor: return properties.minor;
    case cudaDevAttrMultiProcessorCount: return properties.multiProcessorCount;
    case cudaDevAttrTotalConstantMemory: return properties.totalConstMem;
    case cudaDevAttrMaxSharedMemoryPerBlock: return properties.sharedMemPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return properties.sharedMemPerBlockOptin;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return properties.sharedMemPerMultiprocessor;
    case cudaDevAttrReservedSharedMemoryPerBlock: return properties.reservedSharedMemPerBlock;
    case cudaDevAttrMaxRegistersPerBlock: return properties.regsPerBlock;
    case cudaDevAttrMaxRegistersPerMultiprocessor: return properties.regsPerMultiprocessor;
    case cudaDevAttrWarpSize: return properties.warpSize;
    case cudaDevAttrMaxPitch: return properties.memPitch;
    case cudaDevAttrMaxThreadsPerBlock: return properties.maxThreadsPerBlock;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return properties.maxThreadsPerMultiProcessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return properties.maxBlocksPerMultiProcessor;
    case cudaDevAttrMaxBlockDimX: return properties.maxThreadsDim[0];
    case cudaDevAttrMaxBlockDimY: return properties.maxThreadsDim[1];
    case cudaDevAttrMaxBlockDimZ: return properties.maxThreadsDim[2];
    case cudaDevAttrMaxGridDimX: return properties.maxGridSize[0];
    case cudaDevAttrMaxGridDimY: return properties.maxGridSize[1];
    case cudaDevAttrMaxGridDimZ: return properties.maxGridSize[2];
    case cudaDevAttrTextureAlignment: return properties.textureAlignment;
    case cudaDevAttrTexturePitchAlignment: return properties.texturePitchAlignment;
    case cudaDevAttrGlobalMemoryBusWidth: return properties.memoryBusWidth;
    case cudaDevAttrL2CacheSize: return properties.l2CacheSize;
    case cudaDevAttrMaxPersistingL2CacheSize: return properties.persistingL2CacheMaxSize;
    case cudaDevAttrMaxAccessPolicyWindowSize: return properties.accessPolicyMaxWindowSize;
    case cudaDevAttrAsyncEngineCount: return properties.asyncEngineCount;
    case cudaDevAttrIntegrated: return properties.integrated;
    case cudaDevAttrEccEnabled: return properties.ECCEnabled;
    case cudaDevAttrPciBusId: return properties.pciBusID;
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrHostRegisterSupported:
    case cudaDevAttrCanUseHostPointerForRegisteredMem:
    case cudaDevAttrStreamPrioritiesSupported:
    case cudaDevAttrGlobalL1CacheSupported:
    case cudaDevAttrLocalL1CacheSupported:
    case cudaDevAttrComputePreemptionSupported:
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrMemoryPoolsSupported: return 1;
    default: return 0;
  }
}

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int ordinal) {
  return api_call(__func__, Needs::Device, [&](Runtime& runtime) {
    if (!runtime.is_device(ordinal)) return cudaErrorInvalidDevice;
    return give(result, properties_of(runtime.machine.devices[ordinal], ordinal));
  });
}

cudaError_t cudaDeviceGetAttribute(int* result, cudaDeviceAttr attribute, int ordinal) {
  return api_call(__func__, Needs::Device, [&](Runtime& runtime) {
    if (!runtime.is_device(ordinal)) return cudaErrorInvalidDevice;
    if (attribute <= 0 || attribute >= cudaDevAttrMax) return cudaErrorInvalidValue;
    return give(result, attribute_of(runtime.machine.devices[ordinal], ordinal, attribute));
  });
}

}  // extern "C"
