// The Driver API's memory, copies, streams and events, by way of the runtime's functions.
#include "runtime/driver_call.h"
#include "runtime/transfers.h"

using namespace cudalabs::sim;

namespace {

CUresult driver_copy(std::string_view name, const void* to, const void* from, size_t bytes,
                     cudaMemcpyKind kind, Submission how = {}) {
  return driver_call(name, [&](Runtime& runtime) {
    if (const cudaError_t fault = runtime.device().sticky_error) return fault;
    return copy(runtime, {to}, {from}, {bytes}, kind, how);
  });
}

CUresult driver_fill(std::string_view name, CUdeviceptr to, Filler filler, size_t count) {
  return driver_call(name, [&](Runtime& runtime) {
    if (const cudaError_t fault = runtime.device().sticky_error) return fault;
    if (to % filler.bytes != 0 || count > SIZE_MAX / filler.bytes) return cudaErrorInvalidValue;
    return fill(runtime, {pointer_to(to)}, filler, {count * filler.bytes}, {});
  });
}

}  // namespace

extern "C" {

CUresult cuMemAlloc(CUdeviceptr* result, size_t bytes) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    if (result == nullptr || bytes == 0) return cudaErrorInvalidValue;
    void* memory = nullptr;
    if (const cudaError_t status = cudaMalloc(&memory, bytes)) return status;
    return give(result, address_of(memory));
  });
}

CUresult cuMemFree(CUdeviceptr pointer) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) { return cudaFree(pointer_to(pointer)); });
}

CUresult cuMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return driver_call(__func__,
                     [&](Runtime& /*runtime*/) { return cudaMemGetInfo(free_bytes, total_bytes); });
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return driver_copy(__func__, pointer_to(to), pointer_to(from), bytes, cudaMemcpyDefault);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  return driver_copy(__func__, pointer_to(to), from, bytes, cudaMemcpyHostToDevice);
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  return driver_copy(__func__, to, pointer_to(from), bytes, cudaMemcpyDeviceToHost);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return driver_copy(__func__, pointer_to(to), pointer_to(from), bytes, cudaMemcpyDeviceToDevice);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  return driver_copy(__func__, pointer_to(to), from, bytes, cudaMemcpyHostToDevice, {stream, true});
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return driver_copy(__func__, to, pointer_to(from), bytes, cudaMemcpyDeviceToHost, {stream, true});
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) {
  return driver_fill(__func__, to, {value, sizeof value}, count);
}

CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count) {
  return driver_fill(__func__, to, {value, sizeof value}, count);
}

CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) {
  return driver_fill(__func__, to, {value, sizeof value}, count);
}

CUresult cuStreamCreate(CUstream* result, unsigned flags) {
  return driver_call(
      __func__, [&](Runtime& /*runtime*/) { return cudaStreamCreateWithFlags(result, flags); });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) { return cudaStreamSynchronize(stream); });
}

CUresult cuStreamDestroy(CUstream stream) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) { return cudaStreamDestroy(stream); });
}

CUresult cuEventCreate(CUevent* result, unsigned flags) {
  return driver_call(__func__,
                     [&](Runtime& /*runtime*/) { return cudaEventCreateWithFlags(result, flags); });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return driver_call(__func__,
                     [&](Runtime& /*runtime*/) { return cudaEventRecord(event, stream); });
}

CUresult cuEventQuery(CUevent event) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) { return cudaEventQuery(event); });
}

CUresult cuEventSynchronize(CUevent event) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) { return cudaEventSynchronize(event); });
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    return cudaEventElapsedTime(milliseconds, start, end);
  });
}

CUresult cuEventDestroy(CUevent event) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) { return cudaEventDestroy(event); });
}

CUresult cuStreamCreateWithPriority(CUstream* result, unsigned flags, int priority) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    return cudaStreamCreateWithPriority(result, flags, priority);
  });
}

CUresult cuCtxGetStreamPriorityRange(int* lowest, int* highest) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    return cudaDeviceGetStreamPriorityRange(lowest, highest);
  });
}

CUresult cuStreamQuery(CUstream stream) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) { return cudaStreamQuery(stream); });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return driver_call(
      __func__, [&](Runtime& /*runtime*/) { return cudaStreamWaitEvent(stream, event, flags); });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  return driver_call(
      __func__, [&](Runtime& /*runtime*/) { return cudaLaunchHostFunc(stream, function, data); });
}

CUresult cuMemAllocHost(void** result, size_t bytes) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) { return cudaMallocHost(result, bytes); });
}

CUresult cuMemHostAlloc(void** result, size_t bytes, unsigned flags) {
  return driver_call(__func__,
                     [&](Runtime& /*runtime*/) { return cudaHostAlloc(result, bytes, flags); });
}

CUresult cuMemFreeHost(void* pointer) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) { return cudaFreeHost(pointer); });
}

CUresult cuMemAllocManaged(CUdeviceptr* result, size_t bytes, unsigned flags) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    return cudaMallocManaged(reinterpret_cast<void**>(result), bytes, flags);
  });
}

CUresult cuMemAllocAsync(CUdeviceptr* result, size_t bytes, CUstream stream) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    return cudaMallocAsync(reinterpret_cast<void**>(result), bytes, stream);
  });
}

CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream) {
  return driver_call(
      __func__, [&](Runtime& /*runtime*/) { return cudaFreeAsync(pointer_to(pointer), stream); });
}

}  // extern "C"
