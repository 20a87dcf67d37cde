// Fetches from texture objects. The texels are read by ordinary loads, so every check sees them.
#include <array>

#include "machine/grid.h"
#include "machine/instructions/lowering.h"
#include "machine/instructions/narrow_floats.h"
#include "machine/texture.h"

namespace cudalabs::sim {
namespace {

using ptx::Operand;
using Channels = std::array<std::uint32_t, 4>;

// The fetch is preceded by a load for each size of texel. They run only when it calls them.
constexpr std::array kTexelLoads = {"ld.global.u8", "ld.global.u16", "ld.global.b32",
                                    "ld.global.v2.b32", "ld.global.v4.b32"};

// In Op::mode, beside the number of coordinates.
constexpr std::uint32_t kCoordinateCount = 3;
constexpr std::uint32_t kStartsWithLayer = 4;
constexpr std::uint32_t kPointsAtCube = 8;

// Two neighbouring texels along one axis. -1 stands for the border.
struct Span {
  std::array<std::int64_t, 2> texels = {0, 0};
  double weight_of_second = 0;
};

std::int64_t texel_at(std::int64_t index, std::int64_t size, Texture::Edge edge) {
  const auto modulo = [&](std::int64_t period) { return (index % period + period) % period; };
  switch (edge) {
    case Texture::Edge::Wrap: return modulo(size);
    case Texture::Edge::Mirror: return std::min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
    case Texture::Edge::Border: return index >= 0 && index < size ? index : -1;
    case Texture::Edge::Clamp: break;
  }
  return std::clamp<std::int64_t>(index, 0, size - 1);
}

Span span_at(const Texture& texture, int axis, double coordinate) {
  const auto size = std::max<std::int64_t>(texture.layout.size[axis], 1);
  if (texture.has_normalized_coordinates) coordinate *= static_cast<double>(size);
  coordinate = std::isnan(coordinate) ? 0 : std::clamp(coordinate, -0x1p40, 0x1p40);
  // A texel's value is at its centre, and the weights have 8 bits.
  if (texture.filters) coordinate = std::floor((coordinate - 0.5) * 256 + 0.5) / 256;
  const auto first = static_cast<std::int64_t>(std::floor(coordinate));
  return {
      {texel_at(first, size, texture.edges[axis]), texel_at(first + 1, size, texture.edges[axis])},
      texture.filters ? coordinate - std::floor(coordinate) : 0};
}

// Where a direction from the centre meets a cube, whose faces are +x, -x, +y, -y, +z and -z.
std::array<Span, 3> spans_on_cube(Texture texture, std::uint32_t layer, double x, double y,
                                  double z) {
  struct Point {
    int face;
    double distance;
    double across;
    double down;
  };
  Point point = z >= 0 ? Point{4, z, x, -y} : Point{5, -z, -x, -y};
  if (std::fabs(y) > point.distance) point = y >= 0 ? Point{2, y, x, z} : Point{3, -y, x, -z};
  if (std::fabs(x) > point.distance) point = x >= 0 ? Point{0, x, -z, -y} : Point{1, -x, z, -y};

  texture.has_normalized_coordinates = true;
  const auto cubes = std::max<std::int64_t>(texture.layout.size[2] / 6, 1);
  return {span_at(texture, 0, (point.across / point.distance + 1) / 2),
          span_at(texture, 1, (point.down / point.distance + 1) / 2),
          Span{{texel_at(layer, cubes, Texture::Edge::Clamp) * 6 + point.face, 0}}};
}

std::array<Span, 3> spans_for(const Op& op, const Step& step, int lane, const Texture& texture) {
  const bool has_layer = (op.mode & kStartsWithLayer) != 0;
  const auto coordinate = [&](int axis) -> double {
    if (axis >= static_cast<int>(op.mode & kCoordinateCount)) return 0;
    const Register from = op.in[1 + (has_layer ? 1 : 0) + axis];
    return op.source_type == Type::F32 ? double{step.get<float>(from, lane)}
                                       : step.get<std::int32_t>(from, lane);
  };
  if ((op.mode & kPointsAtCube) != 0) {
    return spans_on_cube(texture, has_layer ? step.get<std::uint32_t>(op.in[1], lane) : 0,
                         coordinate(0), coordinate(1), coordinate(2));
  }
  std::array<Span, 3> spans;
  spans[0] = span_at(texture, 0, coordinate(0));
  if (texture.is_linear) return spans;
  // The hardware treats a line as a plane of one row.
  spans[1] = span_at(texture, 1, coordinate(1));
  if (has_layer) {
    const auto layers = std::max<std::int64_t>(texture.layout.size[2], 1);
    spans[2].texels[0] =
        texel_at(step.get<std::uint32_t>(op.in[1], lane), layers, Texture::Edge::Clamp);
  } else if (texture.layout.size[2] != 0) {
    spans[2] = span_at(texture, 2, coordinate(2));
  }
  return spans;
}

Channels read_texel(const Op& fetch, Step step, int lane, const Texture& texture, Address address) {
  const TexelLayout& layout = texture.layout;
  const int size_class = std::countr_zero(static_cast<unsigned>(layout.texel_bytes()));
  const Op& load = *(&fetch - kTexelLoads.size() + size_class);
  step.lanes = lane_bit(lane);
  step.set_bits(load.in[0], lane, address);
  load.run(load, step);

  Channels channels = {};
  for (int i = 0; i < layout.channels; ++i) {
    const int bit = i * layout.channel_bits;
    const std::uint32_t bits = step.get<std::uint32_t>(load.out[bit / 32], lane) >> bit % 32;
    const bool is_signed = layout.kind == TexelLayout::Kind::Signed;
    const auto whole = static_cast<std::int64_t>(extend(bits, layout.channel_bits, is_signed));
    channels[i] = static_cast<std::uint32_t>(whole);
    if (layout.kind == TexelLayout::Kind::Float && layout.channel_bits == 16) {
      channels[i] = to_bits(Half::widen(bits));
    } else if (texture.normalizes_values) {
      const auto largest = static_cast<float>(low_bits(layout.channel_bits - (is_signed ? 1 : 0)));
      channels[i] = to_bits(std::max(static_cast<float>(whole) / largest, -1.0F));
    }
  }
  return channels;
}

// The products of weights have 8 bits too, and are made to add up to 1.
double weight_in_plane(const std::array<Span, 3>& spans, int corner) {
  const double x = spans[0].weight_of_second;
  const double y = spans[1].weight_of_second;
  const double both = std::floor(x * y * 256 + 0.5) / 256;
  return std::array{1 - x - y + both, x - both, y - both, both}[corner % 4];
}

Channels sample(const Op& op, const Step& step, int lane, const Texture& texture) {
  const std::array<Span, 3> spans = spans_for(op, step, lane, texture);
  const TexelLayout& layout = texture.layout;
  const std::array<std::uint64_t, 3> steps = {
      static_cast<std::uint64_t>(layout.texel_bytes()), layout.pitch,
      layout.pitch * std::max<std::uint64_t>(layout.size[1], 1)};
  std::array<double, 4> sums = {};
  for (int corner = 0; corner < 8; ++corner) {
    const double along_z = spans[2].weight_of_second;
    const double weight = weight_in_plane(spans, corner) * (corner < 4 ? 1 - along_z : along_z);
    Address address = texture.texels;
    bool is_border = false;
    for (int axis = 0; axis < 3; ++axis) {
      const int side = corner >> axis & 1;
      address += spans[axis].texels[side] * steps[axis];
      is_border |= spans[axis].texels[side] < 0;
    }
    if (weight == 0) continue;
    const Channels texel = is_border ? std::bit_cast<Channels>(texture.border)
                                     : read_texel(op, step, lane, texture, address);
    if (weight == 1) return texel;
    for (int i = 0; i < 4; ++i) {
      sums[i] += weight * from_bits<float>(texel[i]);
    }
  }
  Channels result;
  std::ranges::transform(sums, result.begin(),
                         [](double sum) { return to_bits(static_cast<float>(sum)); });
  return result;
}

void fetch_texels(const Op& op, Step& step) {
  for (const int lane : EachLane(step.lanes)) {
    const std::optional<Texture> texture = texture_for(op, step, lane);
    const Channels result = texture ? sample(op, step, lane, *texture) : Channels{};
    for (int i = 0; i < op.out_count; ++i) {
      step.set_bits(op.out[i], lane, result[i]);
    }
  }
}

void decode_fetch(Decoder& decoder) {
  const std::uint32_t geometry =
      decoder.require_one_of({"1d", "2d", "3d", "a1d", "a2d", "acube", "cube"});
  const bool has_layer = geometry > 2 && geometry < 6;
  const bool is_cube = geometry > 4;
  const std::uint32_t dimensions = is_cube ? 3 : geometry % 3 + 1;
  decoder.take_one_of({"base", "level"});  // without mipmaps there is only one level
  const bool has_four_channels = decoder.take("v4");
  const Type type = decoder.take_type();
  const Type coordinate_type = decoder.take_type();
  const std::vector<Operand>& results = decoder.operand(0).elements;
  std::vector<Operand> inputs = decoder.operand(1).elements;
  const std::size_t coordinates = dimensions + (has_layer ? 1 : 0);
  if (!has_four_channels || ptx::bytes_of(type) != 4 || results.size() != 4 ||
      inputs.size() < coordinates)
    decoder.unsupported();

  Lowering code(decoder);
  inputs.resize(coordinates);
  for (Operand& input : inputs) {
    input = code.compute(Type::B32, "mov.b32", {input});
  }
  inputs.insert(inputs.begin(), Operand{.name = decoder.operand(1).name});
  std::vector<Operand> words;
  std::vector<Operand> values;
  for (int i = 0; i < 4; ++i) {
    words.push_back(code.compute(Type::B32, "mov.b32", {Lowering::number(0)}));
    values.push_back(code.temporary(Type::B32));
  }
  const Operand address = Lowering::at(code.temporary(Type::U64));
  const Operand never = code.test("mov.pred", {Lowering::number(0)});
  for (std::size_t i = 0; i < kTexelLoads.size(); ++i) {
    const std::vector<Operand> data(words.begin(), words.begin() + std::max((1 << i) / 4, 1));
    code.emit_if(never, kTexelLoads[i], {Lowering::vector(data), address});
  }
  code.emit(
      {.run = fetch_texels,
       .cost = 2000,
       .source_type = coordinate_type,
       .mode = dimensions | (has_layer ? kStartsWithLayer : 0) | (is_cube ? kPointsAtCube : 0)},
      values, inputs);
  // Naming the texel as an input makes the results undefined if it was never written.
  for (int i = 0; i < 4; ++i) {
    Op& move = code.emit("mov.b32", {results[i], values[i]});
    move.in[move.in_count++] = decoder.input_register(words[0], Type::B32);
  }
}

constexpr auto kTextureOpcodes = std::to_array<Opcode>({{"tex", decode_fetch}});

}  // namespace

std::optional<Texture> texture_for(const Op& op, const Step& step, int lane) {
  const auto handle = step.get<Address>(op.in[0], lane);
  const Buffer* object = step.grid->memory().nearest(handle);
  if (object != nullptr && !object->is_texture) object = nullptr;
  if (object == nullptr || object->address != handle || object->freed) {
    step.grid->announce(&Observer::bad_access,
                        BadAccess{op, step, lane, Problem::NotATexture, handle, object});
    step.grid->set_fault(Fault::IllegalAddress);
    return std::nullopt;
  }
  Texture texture;
  std::memcpy(&texture, object->data, sizeof texture);
  return texture;
}

std::span<const Opcode> texture_opcodes() { return kTextureOpcodes; }

}  // namespace cudalabs::sim
