// What do memory pools report, and what do the calls that give hints answer?
#include <cuda_runtime.h>
#include <show_status.h>

#include <cstdint>
#include <cstdio>

__global__ void idle() {}

static void show_pool(const char* name, cudaMemPool_t pool) {
  std::uint64_t used = 0, most_used = 0, reserved = 0;
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most_used);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved);
  std::printf("%s: %ju used, %ju at most, %ju reserved\n", name, used, most_used, reserved);
}

static void pools() {
  cudaMemPool_t standard, own, current;
  void* memory = nullptr;
  cudaDeviceGetDefaultMemPool(&standard, 0);
  cudaMallocAsync(&memory, 1 << 20, nullptr);
  show_pool("allocated", standard);
  cudaFreeAsync(memory, nullptr);
  cudaDeviceSynchronize();
  show_pool("freed", standard);

  cudaMemPoolProps properties{};
  show("create_without_type", cudaMemPoolCreate(&own, &properties));
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  show("create", cudaMemPoolCreate(&own, &properties));
  std::uint64_t threshold = UINT64_MAX;
  cudaMemPoolSetAttribute(own, cudaMemPoolAttrReleaseThreshold, &threshold);
  show("set_used", cudaMemPoolSetAttribute(own, cudaMemPoolAttrUsedMemCurrent, &threshold));
  cudaMallocFromPoolAsync(&memory, 40 << 20, own, nullptr);
  cudaFreeAsync(memory, nullptr);
  cudaDeviceSynchronize();
  show_pool("kept", own);
  cudaMemPoolTrimTo(own, 0);
  show_pool("trimmed", own);
  cudaDeviceSetMemPool(0, own);
  cudaDeviceGetMemPool(&current, 0);
  std::printf("own_is_current: %d\n", current == own);
  show("destroy", cudaMemPoolDestroy(own));
  cudaDeviceGetMemPool(&current, 0);
  std::printf("default_is_current: %d\n", current == standard);
  show("destroy_default", cudaMemPoolDestroy(standard));
}

static void show_range(const char* name, cudaMemRangeAttribute attribute, void* memory) {
  int answer = 0;
  cudaMemRangeGetAttribute(&answer, sizeof answer, attribute, memory, 4096);
  std::printf("%s: %d\n", name, answer);
}

static void managed_memory() {
  void* memory = nullptr;
  cudaMallocManaged(&memory, 4096);
  show_range("never_prefetched", cudaMemRangeAttributeLastPrefetchLocation, memory);
#if CUDART_VERSION >= 13000
  const cudaMemLocation device{cudaMemLocationTypeDevice, 0};
  show("prefetch", cudaMemPrefetchAsync(memory, 4096, device, 0));
#else
  const int device = 0;
  show("prefetch", cudaMemPrefetchAsync(memory, 4096, device));
#endif
  show("advise", cudaMemAdvise(memory, 4096, cudaMemAdviseSetReadMostly, device));
  cudaDeviceSynchronize();
  show_range("prefetched_to", cudaMemRangeAttributeLastPrefetchLocation, memory);
  show_range("read_mostly", cudaMemRangeAttributeReadMostly, memory);
  show_range("preferred", cudaMemRangeAttributePreferredLocation, memory);
  cudaFree(memory);
}

int main() {
  pools();
  managed_memory();

  cudaSharedMemConfig banks;
  show("set_bank_size", cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
  show("set_bank_size_of_kernel", cudaFuncSetSharedMemConfig(idle, cudaSharedMemBankSizeFourByte));
  cudaDeviceGetSharedMemConfig(&banks);
  std::printf("banks_of_four_bytes: %d\n", banks == cudaSharedMemBankSizeFourByte);
  cudaFuncCache cache;
  cudaDeviceSetCacheConfig(cudaFuncCachePreferShared);
  cudaDeviceGetCacheConfig(&cache);
  std::printf("cache_preference: %d\n", cache);
  for (const int blocks : {1, 4, 8}) {
    size_t bytes = 0;
    cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, idle, blocks, 128);
    std::printf("shared_bytes_for_%d_blocks: %zu\n", blocks, bytes);
  }

  void* pinned = nullptr;
  unsigned flags = 0;
  cudaHostAlloc(&pinned, 64, cudaHostAllocPortable);
  cudaHostGetFlags(&flags, pinned);
  std::printf("pinned_flags: %u\n", flags);
  cudaFreeHost(pinned);

  char bus[32];
  int device = -1;
  cudaDeviceGetPCIBusId(bus, sizeof bus, 0);
  cudaDeviceGetByPCIBusId(&device, bus);
  std::printf("device_on_its_bus: %d\n", device);
  show("peer_is_itself", cudaDeviceEnablePeerAccess(0, 0));
  show("reset_l2", cudaCtxResetPersistingL2Cache());

  cudaDeviceProp properties;
  int per_sm = 0;
  cudaGetDeviceProperties(&properties, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, idle, 1024, 0);
  const int most = per_sm * properties.multiProcessorCount;
  std::printf("cooperative_launch: %d\n", properties.cooperativeLaunch);
  show("most_blocks", cudaLaunchCooperativeKernel(idle, most, 1024, nullptr));
  show("one_more", cudaLaunchCooperativeKernel(idle, most + 1, 1024, nullptr));
  show("final_wait", cudaDeviceSynchronize());
  return 0;
}
