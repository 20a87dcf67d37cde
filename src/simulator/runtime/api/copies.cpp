// The many forms of cudaMemcpy and cudaMemset.
#include "checks/memset_check.h"
#include "runtime/arrays.h"
#include "runtime/transfers.h"

using namespace cudalabs::sim;

namespace {

constexpr Submission kBlocking;

Submission in(cudaStream_t stream) { return {stream, true}; }

cudaError_t copy_call(std::string_view name, Rows to, Rows from, Extent extent, cudaMemcpyKind kind,
                      Submission how) {
  return api_call(name,
                  [&](Runtime& runtime) { return copy(runtime, to, from, extent, kind, how); });
}

void review_memset(Runtime& runtime, Rows to, int value) {
  Buffer* buffer = runtime.memory.find(address_of(to.start));
  if (buffer == nullptr || value == 0) return;
  const CallStack stack = CallStack::capture();
  if (const std::optional<Finding> finding = check_memset(value, stack)) {
    runtime.journal.add(*finding);
  } else if (is_odd_filler(value)) {
    buffer->odd_filler = value;
    buffer->filled_at = std::make_shared<CallStack>(stack);
    runtime.has_odd_fillers = true;
  }
}

cudaError_t fill_call(std::string_view name, Rows to, int value, Extent extent, Submission how) {
  return api_call(name, [&](Runtime& runtime) {
    const cudaError_t status = fill(runtime, to, {static_cast<std::uint8_t>(value)}, extent, how);
    if (status == cudaSuccess) review_memset(runtime, to, value);
    return status;
  });
}

cudaError_t copy_3d(std::string_view name, const cudaMemcpy3DParms* given, Submission how) {
  return api_call(name, [&](Runtime& runtime) {
    const cudaMemcpy3DParms call = without_arrays(runtime, required(given));
    return copy(runtime, rows_of(call.dstPtr, call.dstPos), rows_of(call.srcPtr, call.srcPos),
                extent_of(call.extent), call.kind, how);
  });
}

cudaError_t copy_3d_between_devices(std::string_view name, const cudaMemcpy3DPeerParms* call,
                                    Submission how) {
  if (call == nullptr) return cudaErrorInvalidValue;
  return copy_call(name, rows_of(call->dstPtr, call->dstPos), rows_of(call->srcPtr, call->srcPos),
                   extent_of(call->extent), cudaMemcpyDeviceToDevice, how);
}

template <typename Function>
cudaError_t symbol_call(std::string_view name, const void* symbol, const Function& body) {
  return api_call(name,
                  [&](Runtime& runtime) { return body(runtime, variable_named(runtime, symbol)); });
}

cudaError_t to_symbol(std::string_view name, const void* symbol, const void* from, size_t bytes,
                      size_t offset, cudaMemcpyKind kind, Submission how) {
  return symbol_call(name, symbol, [&](Runtime& runtime, const Buffer& variable) {
    return copy(runtime, {pointer_to(variable.address + offset)}, {from}, {bytes}, kind, how);
  });
}

cudaError_t from_symbol(std::string_view name, void* to, const void* symbol, size_t bytes,
                        size_t offset, cudaMemcpyKind kind, Submission how) {
  return symbol_call(name, symbol, [&](Runtime& runtime, const Buffer& variable) {
    return copy(runtime, {to}, {pointer_to(variable.address + offset)}, {bytes}, kind, how);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy_call(__func__, {to}, {from}, {bytes}, kind, kBlocking);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_call(__func__, {to}, {from}, {bytes}, kind, in(stream));
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_call(__func__, {to, to_pitch}, {from, from_pitch}, {width, height}, kind, kBlocking);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_call(__func__, {to, to_pitch}, {from, from_pitch}, {width, height}, kind, in(stream));
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* call) {
  return copy_3d(__func__, call, kBlocking);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* call, cudaStream_t stream) {
  return copy_3d(__func__, call, in(stream));
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* call) {
  return copy_3d_between_devices(__func__, call, kBlocking);
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* call, cudaStream_t stream) {
  return copy_3d_between_devices(__func__, call, in(stream));
}

// Unlike other copies between devices, this one takes its turn with the work on both of them.
cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return api_call(__func__, [&](Runtime& runtime) {
    if (!runtime.is_device(to_device) || !runtime.is_device(from_device))
      return cudaErrorInvalidDevice;
    runtime.wait_for(runtime.queue.tail_of_device(to_device));
    runtime.wait_for(runtime.queue.tail_of_device(from_device));
    if (const cudaError_t status =
            copy(runtime, {to}, {from}, {bytes}, cudaMemcpyDeviceToDevice, kBlocking))
      return status;
    return runtime.wait_for(runtime.find_stream(nullptr)->tail);
  });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int /*to_device*/, const void* from, int /*from_device*/,
                                size_t bytes, cudaStream_t stream) {
  return copy_call(__func__, {to}, {from}, {bytes}, cudaMemcpyDeviceToDevice, in(stream));
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return to_symbol(__func__, symbol, from, bytes, offset, kind, kBlocking);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return to_symbol(__func__, symbol, from, bytes, offset, kind, in(stream));
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return from_symbol(__func__, to, symbol, bytes, offset, kind, kBlocking);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return from_symbol(__func__, to, symbol, bytes, offset, kind, in(stream));
}

cudaError_t cudaGetSymbolAddress(void** result, const void* symbol) {
  return symbol_call(__func__, symbol, [&](Runtime& /*runtime*/, const Buffer& variable) {
    return give(result, pointer_to(variable.address));
  });
}

cudaError_t cudaGetSymbolSize(size_t* result, const void* symbol) {
  return symbol_call(__func__, symbol, [&](Runtime& /*runtime*/, const Buffer& variable) {
    return give(result, variable.size);
  });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return fill_call(__func__, {to}, value, {bytes}, kBlocking);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return fill_call(__func__, {to}, value, {bytes}, in(stream));
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill_call(__func__, {to, pitch}, value, {width, height}, kBlocking);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill_call(__func__, {to, pitch}, value, {width, height}, in(stream));
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill_call(__func__, rows_of(to), value, extent_of(extent), kBlocking);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill_call(__func__, rows_of(to), value, extent_of(extent), in(stream));
}

}  // extern "C"
