// Which flags do the calls that create streams, events and memory refuse?
#include <cuda_runtime.h>
#include <show_status.h>

#include <cstdio>

constexpr unsigned kUnknown = 0x4000;

static void stream(const char* name, unsigned flags) {
  cudaStream_t handle;
  const cudaError_t status = cudaStreamCreateWithFlags(&handle, flags);
  show(name, status);
  if (status == cudaSuccess) cudaStreamDestroy(handle);
}

static void event(const char* name, unsigned flags) {
  cudaEvent_t handle;
  const cudaError_t status = cudaEventCreateWithFlags(&handle, flags);
  show(name, status);
  if (status == cudaSuccess) cudaEventDestroy(handle);
}

static void pinned(const char* name, size_t bytes, unsigned flags) {
  void* memory = nullptr;
  const cudaError_t status = cudaHostAlloc(&memory, bytes, flags);
  show(name, status);
  if (status == cudaSuccess) cudaFreeHost(memory);
}

static void managed(const char* name, size_t bytes, unsigned flags) {
  void* memory = nullptr;
  const cudaError_t status = cudaMallocManaged(&memory, bytes, flags);
  show(name, status);
  if (status == cudaSuccess) cudaFree(memory);
}

static void CUDART_CB ignore(cudaStream_t, cudaError_t, void*) {}

alignas(4096) static char page[4096];

int main() {
  stream("stream_non_blocking", cudaStreamNonBlocking);
  stream("stream_unknown", kUnknown);
  event("event_blocking_untimed", cudaEventBlockingSync | cudaEventDisableTiming);
  event("event_interprocess_timed", cudaEventInterprocess);
  event("event_unknown", kUnknown);
  pinned("pinned_all_three", 64,
         cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
  pinned("pinned_unknown", 64, kUnknown);
  pinned("pinned_0_bytes", 0, cudaHostAllocDefault);
  managed("managed_attach_host", 64, cudaMemAttachHost);
  managed("managed_flags_0", 64, 0);
  managed("managed_attach_single", 64, cudaMemAttachSingle);
  managed("managed_unknown", 64, kUnknown);
  managed("managed_0_bytes", 0, cudaMemAttachGlobal);

  const cudaError_t registered = cudaHostRegister(page, sizeof page, kUnknown);
  show("register_unknown", registered);
  if (registered == cudaSuccess) cudaHostUnregister(page);

  void *host, *device;
  cudaHostAlloc(&host, 64, cudaHostAllocMapped);
  show("device_pointer_flags_1", cudaHostGetDevicePointer(&device, host, 1));
  cudaFreeHost(host);

  cudaStream_t s;
  cudaEvent_t e;
  cudaStreamCreate(&s);
  cudaEventCreate(&e);
  cudaEventRecord(e, s);
  show("record_unknown", cudaEventRecordWithFlags(e, s, kUnknown));
  show("wait_event_unknown", cudaStreamWaitEvent(s, e, kUnknown));
  show("callback_flags_1", cudaStreamAddCallback(s, ignore, nullptr, 1));
  cudaStreamSynchronize(s);
  cudaEventDestroy(e);
  cudaStreamDestroy(s);

  show("device_flags_unknown", cudaSetDeviceFlags(kUnknown));
  show("device_flags_spin_and_yield",
       cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
  return 0;
}
