// Allocating, freeing and asking about memory.
#include "runtime/allocations.h"

using namespace cudalabs::sim;

namespace {

cudaError_t allocate(Runtime& runtime, void** result, size_t bytes, BufferKind kind,
                     unsigned flags = 0) {
  if (result == nullptr) return cudaErrorInvalidValue;
  runtime.captures.refuse_unsafe_call();
  if (bytes == 0) return give(result, nullptr);
  Buffer& buffer = allocate_buffer(runtime, bytes, kind);
  buffer.flags = flags;
  return give(result, pointer_to(buffer.address));
}

cudaError_t allocate_rows(Runtime& runtime, void** result, size_t* pitch, size_t width,
                          size_t rows) {
  if (pitch == nullptr || width > runtime.profile().max_pitch_bytes) return cudaErrorInvalidValue;
  *pitch = round_up(width, runtime.profile().texture_alignment);
  if (*pitch != 0 && rows > SIZE_MAX / *pitch) return cudaErrorMemoryAllocation;
  return allocate(runtime, result, *pitch * rows, BufferKind::Device);
}

// Freeing waits for the device, so that queued work never loses its memory.
cudaError_t wait_for_users_of(Runtime& runtime, const void* pointer) {
  const Buffer* buffer = runtime.memory.find(address_of(pointer));
  Frontier frontier = runtime.queue.tail_of_device(runtime.thread().device);
  for (int device = 0; buffer != nullptr && runtime.is_device(device); ++device) {
    if (buffer->device == device || buffer->is_host_visible())
      frontier.include(runtime.queue.tail_of_device(device));
  }
  return runtime.wait_for(frontier);
}

cudaError_t wait_and_release(Runtime& runtime, void* pointer, FreeCall call) {
  if (pointer == nullptr) return cudaSuccess;
  if (const cudaError_t status = wait_for_users_of(runtime, pointer)) return status;
  note_free_call(runtime, address_of(pointer));
  return free_buffer(runtime, address_of(pointer), call, CallStack::capture());
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** result, size_t bytes) {
  return api_call(__func__, [&](Runtime& runtime) {
    return allocate(runtime, result, bytes, BufferKind::Device);
  });
}

cudaError_t cudaMallocManaged(void** result, size_t bytes, unsigned flags) {
  return api_call(__func__, [&](Runtime& runtime) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    return allocate(runtime, result, bytes, BufferKind::Managed);
  });
}

cudaError_t cudaMallocHost(void** result, size_t bytes) {
  return api_call(__func__, [&](Runtime& runtime) {
    return allocate(runtime, result, bytes, BufferKind::Pinned);
  });
}

cudaError_t cudaHostAlloc(void** result, size_t bytes, unsigned flags) {
  return api_call(__func__, [&](Runtime& runtime) {
    require((flags & ~(cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined)) ==
            0);
    return allocate(runtime, result, bytes, BufferKind::Pinned, flags);
  });
}

cudaError_t cudaMallocPitch(void** result, size_t* pitch, size_t width, size_t height) {
  return api_call(__func__, [&](Runtime& runtime) {
    return allocate_rows(runtime, result, pitch, width, height);
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* result, cudaExtent extent) {
  return api_call(__func__, [&](Runtime& runtime) {
    if (result == nullptr) return cudaErrorInvalidValue;
    *result = {nullptr, 0, extent.width, extent.height};
    return allocate_rows(runtime, &result->ptr, &result->pitch, extent.width,
                         extent.height * extent.depth);
  });
}

cudaError_t cudaFree(void* pointer) {
  return api_call(__func__, [&](Runtime& runtime) {
    return wait_and_release(runtime, pointer,
                            runtime.in_driver_call ? FreeCall::Driver : FreeCall::Device);
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api_call(__func__, [&](Runtime& runtime) {
    return wait_and_release(runtime, pointer, FreeCall::Host);
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return api_call(__func__, [&](Runtime& runtime) {
    constexpr unsigned kKnownFlags = cudaHostRegisterPortable | cudaHostRegisterMapped |
                                     cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
    require(pointer != nullptr && bytes != 0 && (flags & ~kKnownFlags) == 0);
    Buffer* buffer = runtime.memory.adopt(pointer, bytes, runtime.thread().device);
    if (buffer == nullptr) return cudaErrorHostMemoryAlreadyRegistered;
    buffer->allocated_at = CallStack::capture();
    return cudaSuccess;
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api_call(__func__, [&](Runtime& runtime) {
    if (const cudaError_t status = wait_for_users_of(runtime, pointer)) return status;
    Buffer* buffer = runtime.memory.find(address_of(pointer));
    if (buffer == nullptr || buffer->kind != BufferKind::Registered)
      return cudaErrorHostMemoryNotRegistered;
    runtime.memory.free(*buffer);
    return cudaSuccess;
  });
}

cudaError_t cudaHostGetDevicePointer(void** result, void* pointer, unsigned flags) {
  return api_call(__func__, [&](Runtime& runtime) {
    const Buffer* buffer = runtime.memory.find(address_of(pointer));
    return flags == 0 && buffer != nullptr && buffer->is_host_visible() ? give(result, pointer)
                                                                        : cudaErrorInvalidValue;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* result, const void* pointer) {
  return api_call(__func__, [&](Runtime& runtime) {
    const Buffer* buffer = runtime.memory.find(address_of(pointer));
    cudaPointerAttributes attributes{};
    attributes.type = cudaMemoryTypeUnregistered;
    attributes.device = cudaInvalidDeviceId;
    if (buffer == nullptr || buffer->is_host_visible())
      attributes.hostPointer = const_cast<void*>(pointer);
    if (buffer != nullptr) {
      attributes.type = buffer->is_host_visible() ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
      if (buffer->is_host_memory()) attributes.type = cudaMemoryTypeHost;
      attributes.device = buffer->device;
      attributes.devicePointer = const_cast<void*>(pointer);
    }
    return give(result, attributes);
  });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return api_call(__func__, [&](Runtime& runtime) {
    runtime.queue.run_ahead();  // frees may be queued
    // A program that sizes its work by what is free must be able to allocate that much.
    const std::uint64_t room = runtime.memory.limit() - runtime.memory.bytes_in_use();
    give(free_bytes, std::min<std::uint64_t>(free_device_bytes(runtime), room));
    give(total_bytes, runtime.profile().global_memory_bytes);
    return cudaSuccess;
  });
}

cudaError_t cudaHostGetFlags(unsigned* result, void* pointer) {
  return api_call(__func__, [&](Runtime& runtime) {
    const Buffer* buffer = runtime.memory.find(address_of(pointer));
    require(buffer != nullptr && buffer->is_host_memory());
    return give(result, buffer->flags | cudaHostAllocMapped);
  });
}

}  // extern "C"
