#include "runtime/arrays.h"

namespace cudalabs::sim {

TexelLayout layout_for(const cudaChannelFormatDesc& format) {
  const std::array bits = {format.x, format.y, format.z, format.w};
  const auto channels = static_cast<int>(std::ranges::find(bits, 0) - bits.begin());
  const bool is_uniform =
      std::ranges::count(bits, format.x) == channels && std::ranges::count(bits, 0) == 4 - channels;
  const bool has_width =
      format.x == 16 || format.x == 32 || (format.x == 8 && format.f != cudaChannelFormatKindFloat);
  require(is_uniform && has_width && channels != 3 && format.f <= cudaChannelFormatKindFloat,
          cudaErrorInvalidChannelDescriptor);
  return {static_cast<TexelLayout::Kind>(format.f), channels, format.x};
}

const TexelLayout& layout_of(Runtime& runtime, cudaArray_const_t array) {
  const Buffer* buffer = runtime.memory.find(address_of(array));
  require(buffer != nullptr && buffer->array != nullptr, cudaErrorInvalidResourceHandle);
  return *buffer->array;
}

cudaMemcpy3DParms without_arrays(Runtime& runtime, cudaMemcpy3DParms copy) {
  const std::size_t width = copy.extent.width;
  const auto replace = [&](cudaArray_t& array, cudaPitchedPtr& memory, cudaPos& start) {
    if (array == nullptr) return;
    const TexelLayout& layout = layout_of(runtime, array);
    const std::size_t height = std::max<std::size_t>(layout.size[1], 1);
    require(memory.ptr == nullptr && start.x + width <= layout.size[0] &&
            start.y + copy.extent.height <= height);
    memory = {std::exchange(array, nullptr), layout.pitch, layout.pitch, height};
    start.x *= layout.texel_bytes();
    copy.extent.width = width * layout.texel_bytes();
  };
  replace(copy.srcArray, copy.srcPtr, copy.srcPos);
  replace(copy.dstArray, copy.dstPtr, copy.dstPos);
  return copy;
}

}  // namespace cudalabs::sim
