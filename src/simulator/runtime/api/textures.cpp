// CUDA arrays, and texture and surface objects.
#include "runtime/allocations.h"
#include "runtime/arrays.h"
#include "runtime/transfers.h"

using namespace cudalabs::sim;

namespace {

cudaError_t allocate_array(std::string_view name, cudaArray_t* result,
                           const cudaChannelFormatDesc* format, cudaExtent extent, unsigned flags) {
  return api_call(name, [&](Runtime& runtime) {
    TexelLayout layout = layout_for(required(format));
    layout.size = {extent.width, extent.height, extent.depth};
    layout.pitch = extent.width * layout.texel_bytes();
    layout.is_layered = (flags & cudaArrayLayered) != 0;
    layout.is_cubemap = (flags & cudaArrayCubemap) != 0;
    const bool has_whole_cubes = extent.depth == 6 || (layout.is_layered && extent.depth % 6 == 0);
    require(!layout.is_cubemap || (extent.width == extent.height && has_whole_cubes));
    constexpr std::size_t kLongestSide = 1 << 17;
    require(result != nullptr && extent.width != 0 &&
            std::ranges::max(layout.size) <= kLongestSide);
    const std::size_t rows =
        std::max<std::size_t>(extent.height, 1) * std::max<std::size_t>(extent.depth, 1);
    Buffer& buffer = allocate_buffer(runtime, layout.pitch * rows, BufferKind::Device);
    buffer.array = std::make_shared<TexelLayout>(layout);
    return give(result, pointer_to(buffer.address));
  });
}

// A place in an array: `x` is in bytes.
struct Corner {
  cudaArray_const_t array;
  std::size_t x;
  std::size_t y;

  Rows rows(Runtime& runtime) const {
    const std::size_t pitch = layout_of(runtime, array).pitch;
    return {pointer_to(address_of(array) + y * pitch + x), pitch};
  }
};

cudaError_t copy_to_array(std::string_view name, Corner to, Rows from, Extent extent,
                          cudaMemcpyKind kind, Submission how = {}) {
  return api_call(name, [&](Runtime& runtime) {
    return copy(runtime, to.rows(runtime), from, extent, kind, how);
  });
}

cudaError_t copy_from_array(std::string_view name, Rows to, Corner from, Extent extent,
                            cudaMemcpyKind kind, Submission how = {}) {
  return api_call(name, [&](Runtime& runtime) {
    return copy(runtime, to, from.rows(runtime), extent, kind, how);
  });
}

Texture texture_over(Runtime& runtime, const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray)
    return {address_of(resource.res.array.array), layout_of(runtime, resource.res.array.array)};

  Texture texture;
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    texture = {
        .texels = address_of(linear.devPtr), .layout = layout_for(linear.desc), .is_linear = true};
    texture.layout.size[0] = linear.sizeInBytes / texture.layout.texel_bytes();
  } else {
    require(resource.resType == cudaResourceTypePitch2D);
    const auto& pitched = resource.res.pitch2D;
    texture = {address_of(pitched.devPtr), layout_for(pitched.desc)};
    texture.layout.size = {pitched.width, pitched.height, 0};
    texture.layout.pitch = pitched.pitchInBytes;
    constexpr std::size_t kPitchAlignment = 32;
    require(pitched.pitchInBytes % kPitchAlignment == 0 &&
            pitched.pitchInBytes >= pitched.width * texture.layout.texel_bytes());
  }
  require(texture.texels != 0 && texture.texels % runtime.profile().texture_alignment == 0);
  return texture;
}

void apply_settings(const cudaTextureDesc& settings, Texture& texture) {
  const bool is_float = texture.layout.kind == TexelLayout::Kind::Float;
  texture.filters = settings.filterMode == cudaFilterModeLinear;
  texture.normalizes_values = settings.readMode == cudaReadModeNormalizedFloat;
  const bool can_normalize = !is_float && texture.layout.channel_bits < 32;
  require(!texture.filters || is_float || (texture.normalizes_values && can_normalize),
          cudaErrorInvalidFilterSetting);
  require(!texture.normalizes_values || can_normalize, cudaErrorInvalidNormSetting);
  if (texture.is_linear) {
    texture.filters = false;
    texture.edges.fill(Texture::Edge::Border);
    return;
  }

  texture.has_normalized_coordinates = settings.normalizedCoords != 0;
  std::copy_n(settings.borderColor, texture.layout.channels, texture.border.begin());
  for (int axis = 0; axis < 3; ++axis) {
    const auto edge = static_cast<Texture::Edge>(settings.addressMode[axis] & 3);
    const bool repeats = edge == Texture::Edge::Wrap || edge == Texture::Edge::Mirror;
    texture.edges[axis] =
        repeats && !texture.has_normalized_coordinates ? Texture::Edge::Clamp : edge;
  }
}

Address create_object(Runtime& runtime, const Texture& texture) {
  Buffer& object = allocate_buffer(runtime, sizeof texture, BufferKind::Internal);
  object.is_texture = true;
  std::memcpy(object.bytes(0, sizeof texture), &texture, sizeof texture);
  object.defined.insert(0, sizeof texture);
  return object.address;
}

cudaError_t destroy_object(std::string_view name, Address handle) {
  return api_call(name, [&](Runtime& runtime) {
    if (handle == 0) return cudaSuccess;
    Buffer* object = runtime.memory.find(handle);
    require(object != nullptr && object->is_texture);
    runtime.queue
        .run_ahead();  // Programs destroy a texture straight after launching its last user.
    object->freed_at = CallStack::capture();
    runtime.memory.free(*object);
    return cudaSuccess;
  });
}

}  // namespace

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* result, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return allocate_array(__func__, result, format, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* result, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return allocate_array(__func__, result, format, extent, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api_call(__func__, [&](Runtime& runtime) {
    if (array == nullptr) return cudaSuccess;
    if (const cudaError_t status =
            runtime.wait_for(runtime.queue.tail_of_device(runtime.thread().device)))
      return status;
    return free_buffer(runtime, address_of(array), FreeCall::Device, CallStack::capture());
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  return api_call(__func__, [&](Runtime& runtime) {
    const TexelLayout& layout = layout_of(runtime, array);
    const auto bits = [&](int channel) {
      return channel < layout.channels ? layout.channel_bits : 0;
    };
    // Each result is optional.
    give(format, cudaChannelFormatDesc{bits(0), bits(1), bits(2), bits(3),
                                       static_cast<cudaChannelFormatKind>(layout.kind)});
    give(extent, cudaExtent{layout.size[0], layout.size[1], layout.size[2]});
    give(flags,
         (layout.is_layered ? cudaArrayLayered : 0) | (layout.is_cubemap ? cudaArrayCubemap : 0));
    return cudaSuccess;
  });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
  return copy_to_array(__func__, {to, x, y}, {from}, {bytes}, kind);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return copy_from_array(__func__, {to}, {from, x, y}, {bytes}, kind);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_to_array(__func__, {to, x, y}, {from, pitch}, {width, height}, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copy_to_array(__func__, {to, x, y}, {from, pitch}, {width, height}, kind, {stream, true});
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_from_array(__func__, {to, pitch}, {from, x, y}, {width, height}, kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return copy_from_array(__func__, {to, pitch}, {from, x, y}, {width, height}, kind,
                         {stream, true});
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* result, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* settings,
                                    const cudaResourceViewDesc* view) {
  return api_call(__func__, [&](Runtime& runtime) {
    if (view != nullptr) runtime.end_as_unsupported(Unsupported("a texture with a resource view"));
    require(result != nullptr);
    Texture texture = texture_over(runtime, required(resource));
    apply_settings(required(settings), texture);
    return give(result, create_object(runtime, texture));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) {
  return destroy_object(__func__, handle);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* result, const cudaResourceDesc* resource) {
  return api_call(__func__, [&](Runtime& runtime) {
    require(result != nullptr && required(resource).resType == cudaResourceTypeArray);
    return give(result, create_object(runtime, texture_over(runtime, *resource)));
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) {
  return destroy_object(__func__, handle);
}

}  // extern "C"
