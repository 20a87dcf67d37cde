// A texture or surface object. Its handle is the address of a buffer that holds this.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "machine/address_map.h"

namespace cudalabs::sim {

// How texels lie in a CUDA array, or in the plain memory that a texture reads.
struct TexelLayout {
  enum class Kind : std::uint8_t { Signed, Unsigned, Float };  // as cudaChannelFormatKind

  [[nodiscard]] int texel_bytes() const { return channels * channel_bits / 8; }

  Kind kind = Kind::Float;
  int channels = 1;
  int channel_bits = 32;
  std::array<std::uint64_t, 3> size = {};  // 0 for a dimension that it lacks
  std::uint64_t pitch = 0;
  bool is_layered = false;  // then size[2] counts the layers
  bool is_cubemap = false;  // then it counts the faces
};

struct Op;
struct Step;

struct Texture {
  enum class Edge : std::uint8_t { Wrap, Clamp, Mirror, Border };  // as cudaTextureAddressMode

  Address texels = 0;
  TexelLayout layout;
  std::array<Edge, 3> edges = {};
  std::array<float, 4> border = {};
  bool filters = false;
  bool has_normalized_coordinates = false;
  bool normalizes_values = false;
  bool is_linear = false;  // over plain memory, for tex1Dfetch
};

// The object whose handle the lane has in op.in[0]. If there is none, the launch faults.
std::optional<Texture> texture_for(const Op& op, const Step& step, int lane);

}  // namespace cudalabs::sim
