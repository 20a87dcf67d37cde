// Prints the first device's properties in the layout of h100.tsv.
#include <cstdio>

#define PROPERTY(name) std::printf(#name "\t%lld\n", static_cast<long long>(properties.name))
#define ATTRIBUTE(name)                    \
  cudaDeviceGetAttribute(&value, name, 0); \
  std::printf(#name "\t%d\n", value)

int main() {
  cudaDeviceProp properties;
  int value = 0;
  if (cudaGetDeviceProperties(&properties, 0) != cudaSuccess) return 1;
  std::printf("name\t%s\n", properties.name);
  PROPERTY(major);
  PROPERTY(minor);
  PROPERTY(multiProcessorCount);
  PROPERTY(totalGlobalMem);
  PROPERTY(sharedMemPerBlock);
  PROPERTY(sharedMemPerBlockOptin);
  PROPERTY(sharedMemPerMultiprocessor);
  PROPERTY(regsPerBlock);
  PROPERTY(regsPerMultiprocessor);
  PROPERTY(warpSize);
  PROPERTY(memPitch);
  PROPERTY(maxThreadsPerBlock);
  PROPERTY(maxThreadsPerMultiProcessor);
  PROPERTY(maxBlocksPerMultiProcessor);
  PROPERTY(maxThreadsDim[0]);
  PROPERTY(maxThreadsDim[1]);
  PROPERTY(maxThreadsDim[2]);
  PROPERTY(maxGridSize[0]);
  PROPERTY(maxGridSize[1]);
  PROPERTY(maxGridSize[2]);
  PROPERTY(totalConstMem);
  PROPERTY(textureAlignment);
  PROPERTY(memoryBusWidth);
  PROPERTY(l2CacheSize);
  PROPERTY(asyncEngineCount);
  PROPERTY(integrated);
  PROPERTY(concurrentKernels);
  PROPERTY(unifiedAddressing);
  PROPERTY(managedMemory);
  PROPERTY(concurrentManagedAccess);
  PROPERTY(pageableMemoryAccess);
  PROPERTY(ECCEnabled);
  ATTRIBUTE(cudaDevAttrClockRate);
  ATTRIBUTE(cudaDevAttrMemoryClockRate);
  ATTRIBUTE(cudaDevAttrKernelExecTimeout);
  ATTRIBUTE(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  cudaDriverGetVersion(&value);
  std::printf("driverVersion\t%d\n", value);
  cudaRuntimeGetVersion(&value);
  std::printf("runtimeVersion\t%d\n", value);
}
