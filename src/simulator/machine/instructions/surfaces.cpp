// Reads and writes of surface objects. They become ordinary accesses, so every check sees them.
#include <array>

#include "machine/access.h"
#include "machine/grid.h"
#include "machine/instructions/lowering.h"
#include "machine/texture.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

// Op::mode: what becomes of coordinates outside the surface.
enum Boundary : std::uint32_t { kTrapsOutside, kClampsOutside, kZeroOutside };

constexpr std::uint64_t kNoTexel = UINT64_MAX;

// The inputs are the handle, x in bytes, y, and z or the layer.
std::uint64_t texel_offset(const Op& op, const Step& step, int lane) {
  const std::optional<Texture> surface = texture_for(op, step, lane);
  if (!surface) return kNoTexel;
  const TexelLayout& layout = surface->layout;
  const auto rows = std::max<std::int64_t>(layout.size[1], 1);
  const auto planes = std::max<std::int64_t>(layout.size[2], 1);
  const auto pitch = static_cast<std::int64_t>(layout.pitch);
  const std::array<std::int64_t, 3> last = {std::max<std::int64_t>(pitch - op.memory.bytes, 0),
                                            rows - 1, planes - 1};
  const std::array<std::int64_t, 3> steps = {1, pitch, pitch * rows};

  std::uint64_t offset = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t wanted = step.get<std::int32_t>(op.in[1 + axis], lane);
    const std::int64_t nearest = std::clamp<std::int64_t>(wanted, 0, last[axis]);
    if (nearest != wanted && op.mode == kTrapsOutside) {
      step.grid->announce(&Observer::bad_access,
                          BadAccess{op, step, lane, Problem::OutsideSurface, surface->texels,
                                    nullptr, wanted, static_cast<std::uint64_t>(last[axis])});
      step.grid->set_fault(Fault::IllegalAddress);
    }
    if (nearest != wanted && op.mode != kClampsOutside) return kNoTexel;
    offset += nearest * steps[axis];
  }
  return offset;
}

void locate_texels(const Op& op, Step& step) {
  for (const int lane : EachLane(step.lanes)) {
    step.set_bits(op.out[0], lane, texel_offset(op, step, lane));
  }
}

// The handle and the three coordinates, as texel_offset() takes them.
std::vector<ptx::Operand> surface_inputs(Decoder& decoder, Lowering& code,
                                         const ptx::Operand& place) {
  const std::uint32_t geometry = decoder.require_one_of({"1d", "2d", "3d", "a1d", "a2d"});
  const std::size_t layers = geometry > 2 ? 1 : 0;
  const std::size_t dimensions = geometry % 3 + 1;
  if (place.elements.size() < layers + dimensions) decoder.unsupported();
  std::vector<ptx::Operand> inputs = {code.compute(Type::U64, "mov.u64", {{.name = place.name}})};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    ptx::Operand coordinate = Lowering::number(0);
    if (axis < dimensions) coordinate = place.elements[layers + axis];
    if (axis == 2 && layers == 1) coordinate = place.elements[0];
    inputs.push_back(code.compute(Type::B32, "mov.b32", {coordinate}));
  }
  return inputs;
}

void decode_surface_access(Decoder& decoder) {
  const bool is_load = decoder.opcode() == "suld";
  if (!decoder.take("b")) decoder.unsupported();
  const std::uint32_t boundary = decoder.require_one_of({"trap", "clamp", "zero"});
  const int count = decoder.take("v4") ? 4 : (decoder.take("v2") ? 2 : 1);
  const int bits = ptx::bits_of(decoder.take_type());
  const ptx::Operand& data = decoder.operand(is_load ? 0 : 1);

  Lowering code(decoder);
  const std::vector<ptx::Operand> inputs =
      surface_inputs(decoder, code, decoder.operand(is_load ? 1 : 0));
  const ptx::Operand offset = code.temporary(Type::U64);
  code.emit({.run = locate_texels,
             .cost = 500,
             .mode = boundary,
             .memory = {.kind = is_load ? AccessKind::Load : AccessKind::Store,
                        .bytes = static_cast<std::uint8_t>(count * bits / 8)}},
            {offset}, inputs);
  const ptx::Operand is_inside = code.test("setp.ne.u64", {offset, Lowering::number(kNoTexel)});

  // The address comes from a load, which tells the checks that any buffer may be written.
  static_assert(offsetof(Texture, texels) == 0);
  const ptx::Operand address = code.compute(Type::U64, "mov.u64", {Lowering::number(0)});
  code.emit_if(is_inside, "ld.global.u64", {address, Lowering::at(inputs[0])});
  code.emit("add.u64", {address, address, offset});

  const std::string form = text(".global", count > 1 ? text(".v", count) : "", ".b", bits);
  if (!is_load) {
    code.emit_if(is_inside, "st" + form, {Lowering::at(address), data});
    return;
  }
  for (const ptx::Operand& result : data.elements.empty() ? std::vector{data} : data.elements) {
    code.emit(bits == 64 ? "mov.b64" : "mov.b32", {result, Lowering::number(0)});
  }
  code.emit_if(is_inside, "ld" + form, {data, Lowering::at(address)});
}

constexpr auto kSurfaceOpcodes =
    std::to_array<Opcode>({{"suld", decode_surface_access}, {"sust", decode_surface_access}});

}  // namespace

std::span<const Opcode> surface_opcodes() { return kSurfaceOpcodes; }

}  // namespace cudalabs::sim
