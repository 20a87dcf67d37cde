// Streams, and host functions in them.
#include "runtime/node_details.h"
#include "runtime/runtime.h"

using namespace cudalabs::sim;

namespace {

constexpr int kHighestPriority = -5;

cudaError_t create(std::string_view name, cudaStream_t* result, unsigned flags, int priority) {
  return api_call(name, [&](Runtime& runtime) {
    if (result == nullptr || (flags & ~cudaStreamNonBlocking) != 0) return cudaErrorInvalidValue;
    Stream& stream =
        runtime.queue.create_stream(runtime.thread().device, flags == cudaStreamDefault);
    stream.priority = std::clamp(priority, kHighestPriority, 0);
    return give(result, Runtime::handle_of(stream));
  });
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* result) {
  return create(__func__, result, cudaStreamDefault, 0);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* result, unsigned flags) {
  return create(__func__, result, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* result, unsigned flags, int priority) {
  return create(__func__, result, flags, priority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* lowest, int* highest) {
  return api_call(__func__, [&](Runtime& /*runtime*/) {
    give(lowest, 0);
    give(highest, kHighestPriority);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t handle, int* result) {
  return stream_call(__func__, handle, [&](Runtime& /*runtime*/, Stream& stream) {
    return give(result, stream.priority);
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned* result) {
  return stream_call(__func__, handle, [&](Runtime& /*runtime*/, Stream& stream) {
    return give(result, stream.is_blocking ? cudaStreamDefault : cudaStreamNonBlocking);
  });
}

#if CUDART_VERSION >= 12080
cudaError_t cudaStreamGetDevice(cudaStream_t handle, int* result) {
  return stream_call(__func__, handle, [&](Runtime& /*runtime*/, Stream& stream) {
    return give(result, stream.device);
  });
}
#endif

cudaError_t cudaStreamGetId(cudaStream_t handle, unsigned long long* result) {
  return stream_call(__func__, handle, [&](Runtime& /*runtime*/, Stream& stream) {
    return give(result, stream.id + 1);
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return stream_call(__func__, handle, [&](Runtime& runtime, Stream& stream) {
    if (stream.is_legacy || handle == cudaStreamPerThread) return cudaErrorInvalidResourceHandle;
    runtime.captures.forget(stream);
    runtime.queue.destroy_stream(stream);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  return stream_call(__func__, handle, [&](Runtime& runtime, Stream& stream) {
    runtime.captures.refuse_wait(stream);
    return runtime.wait_for(stream.is_legacy ? runtime.queue.tail_of(stream) : stream.tail);
  });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) {
  return stream_call(__func__, handle, [&](Runtime& runtime, Stream& stream) {
    runtime.captures.refuse_wait(stream);
    runtime.clocks.note_poll();
    const bool is_done =
        runtime.queue.poll(stream.is_legacy ? runtime.queue.tail_of(stream) : stream.tail);
    return is_done ? runtime.device().sticky_error : cudaErrorNotReady;
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void* data) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    runtime.submit(runtime.stream(handle), host_function_work(runtime, {function, data}));
  });
}

// Unlike a host function, a callback is called after a fault too, and is told of it.
cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    Stream& stream = runtime.stream(handle);
    require(callback != nullptr && flags == 0);
    if (runtime.captures.takes_work_of(stream)) {
      runtime.captures.spoil(*runtime.captures.find(stream), cudaErrorStreamCaptureUnsupported,
                             "cannot be captured", "Use cudaLaunchHostFunc.");
    }
    const auto run = [&runtime, handle, callback, data](Work& self) {
      callback(handle, runtime.devices[self.device].sticky_error, data);
    };
    runtime.submit(stream,
                   {.queued_at = CallStack::capture(), .run = run, .is_host_function = true});
  });
}

}  // extern "C"
