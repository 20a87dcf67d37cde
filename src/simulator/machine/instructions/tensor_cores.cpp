// WMMA and mma.sync, and the instructions that move their matrices between memory and registers.
#include <array>

#include "machine/address_resolution.h"
#include "machine/grid.h"
#include "machine/instructions/lowering.h"
#include "machine/instructions/matrix_operands.h"

namespace cudalabs::sim {
namespace {

using ptx::Operand;

// Every line of a matrix in memory must start at a multiple of this.
constexpr int kLineAlignment = 16;

// The lanes must divide the fragment evenly, or it is Volta's m8n8k4, which is laid out
// differently.
void require_fit(const Decoder& decoder, const Fragment& fragment, std::size_t registers) {
  if (fragment.depth % (4 * fragment.run) != 0 ||
      registers < static_cast<std::size_t>(fragment.register_count())) {
    decoder.unsupported();
  }
}

Fragment with_registers(Decoder& decoder, Fragment fragment, const Operand& operand) {
  for (const Operand& element : elements_of(operand)) {
    const Type type = fragment.element.bits == 64 ? Type::F64 : fragment.element.type;
    fragment.registers.push_back(decoder.input_register(element, type));
  }
  require_fit(decoder, fragment, fragment.registers.size());
  return fragment;
}

void decode_product(Decoder& decoder) {
  const MatrixShape shape = take_matrix_shape(decoder);
  // The layouts matter only to the loads.
  decoder.require_one_of({"row", "col"});
  decoder.require_one_of({"row", "col"});
  std::vector<MatrixElement> types = take_matrix_elements(decoder);
  if (types.size() == 2) {  // WMMA does not name halves
    types.insert(types.begin() + 1, 2, {"f16", 16, MatrixElement::Kind::Float, Type::F16});
  }
  if (types.size() != 4 || types[0].bits < 16 || decoder.operand_count() != 4)
    decoder.unsupported();
  if (types[0].kind != MatrixElement::Kind::Float && types[1].kind == MatrixElement::Kind::Float)
    decoder.unsupported();

  MatrixProduct product = {
      .left = with_registers(decoder, shape.a(types[1]), decoder.operand(1)),
      .right = with_registers(decoder, shape.b(types[2]), decoder.operand(2)),
      .addend = with_registers(decoder, shape.sums(types[3]), decoder.operand(3)),
      .result = with_registers(decoder, shape.sums(types[0]), decoder.operand(0)),
      .saturates = decoder.take("satfinite"),
      .counts_differences = decoder.take("xor")};
  if (shape.is_swapped()) std::swap(product.left, product.right);
  decoder.take("and");
  decoder.take("popc");
  decoder.take("rn");

  Lowering(decoder).gather_warp();
  std::vector<MatrixProduct>& products = decoder.builder().routine().products;
  Op& op = decoder.op;
  op.run = multiply_matrices;
  op.target = static_cast<std::uint32_t>(products.size());
  op.unit = Unit::Tensor;
  op.mode = shape.m * shape.n * shape.k / kWarpSize;
  op.dataflow = Dataflow::Product;
  op.cost = 100 + 2 * op.mode;
  products.push_back(std::move(product));
}

// Of an 8 by 8 tile of 16-bit elements.
void transpose_tile(const Op& op, Step& step) {
  Row<std::uint32_t> results;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const int source = first_source_in_transposition(lane);
    const int shift = lane / 4 % 2 * 16;
    results[lane] = (step.get<std::uint32_t>(op.in[0], source) >> shift & 0xFFFF) |
                    step.get<std::uint32_t>(op.in[0], source + 4) >> shift << 16;
  }
  step.set_row(op.out[0], results, step.lanes);
}

// in[0] holds where lines start. In WMMA, in[1] is the distance between lines, in bytes.
void check_lines(const Op& op, Step& step) {
  const auto reject = [&](int lane, Problem problem, std::int64_t figure) {
    const Address address = step.get<Address>(op.in[0], lane);
    step.grid->announce(&Observer::bad_access,
                        BadAccess{op, step, lane, problem, address, nullptr, figure});
  };
  const int first = first_lane(step.lanes);
  for (const int lane : EachLane(step.lanes & op.mode)) {
    Address address = step.get<Address>(op.in[0], lane);
    if (op.memory.space == Space::Shared)
      address = kSharedWindow.begin + static_cast<std::uint32_t>(address);
    if (address % kLineAlignment != 0)
      reject_access(op, step, lane, address, region_near(step, address));
  }
  if (op.in_count == 1) return;
  const auto stride = step.get<std::int32_t>(op.in[1], first);
  if (stride % kLineAlignment != 0) reject(first, Problem::MisalignedStride, stride);
  const LaneMask differing =
      step.lanes & lanes_where([&](int lane) {
        return step.get<Address>(op.in[0], lane) != step.get<Address>(op.in[0], first) ||
               step.get<std::int32_t>(op.in[1], lane) != stride;
      });
  if (differing != 0) reject(first_lane(differing), Problem::LanesDisagree, first);
}

// Emits the loads or the stores of one instruction.
class MatrixMover {
 public:
  MatrixMover(Decoder& decoder, AccessKind kind, int element_bits)
      : code_(decoder),
        memory_{.kind = kind, .space = decoder.take_space().value_or(Space::Generic)} {
    memory_.element_bytes = std::max(element_bits / 8, 1);
    code_.gather_warp();
  }

  Lowering& code() { return code_; }

  void check(const std::vector<Operand>& inputs, LaneMask lanes_with_lines) {
    Op op = {.run = check_lines, .mode = lanes_with_lines, .memory = memory_};
    op.memory.bytes = kLineAlignment;
    code_.emit(op, {}, inputs);
  }

  // `type` is such as "b32" or "v2.b32".
  void move(const std::string& type, const Operand& data, const Operand& address) {
    std::string space = memory_.space == Space::Shared ? "shared." : "";
    if (memory_.space == Space::Global) space = "global.";
    Op& op = is_load() ? code_.emit("ld." + space + type, {data, Lowering::at(address)})
                       : code_.emit("st." + space + type, {Lowering::at(address), data});
    op.memory.element_bytes = memory_.element_bytes;
    // A GPU moves four tiles of 16-bit elements in one request.
    op.memory.continues_request = memory_.element_bytes == 2 && moves_++ % 4 != 0;
  }

  void move_transposed_tile(const Operand& data, const Operand& address) {
    const Op transpose = {.run = transpose_tile, .dataflow = Dataflow::Transpose};
    const Operand in_memory = code_.temporary(Type::B32);
    if (!is_load()) code_.emit(transpose, {in_memory}, {data});
    move("b32", in_memory, address);
    if (is_load()) code_.emit(transpose, {data}, {in_memory});
  }

  void use_shared_addresses() { memory_.space = Space::Shared; }

  // Programs take a stored matrix to be there for the whole warp, and on a GPU it is.
  void finish() { code_.gather_warp(); }

 private:
  [[nodiscard]] bool is_load() const { return memory_.kind == AccessKind::Load; }

  Lowering code_;
  MemoryDetails memory_;
  int moves_ = 0;
};

// wmma.load and wmma.store.
class FragmentMover {
 public:
  FragmentMover(Decoder& decoder, AccessKind kind, const Fragment& fragment, bool is_transposed)
      : fragment_(fragment),
        is_transposed_(is_transposed),
        mover_(decoder, kind, fragment.element.bits),
        code_(mover_.code()) {
    const bool is_load = kind == AccessKind::Load;
    data_ = elements_of(decoder.operand(is_load ? 0 : 1));
    require_fit(decoder, fragment, data_.size());
    base_ = code_.address_in(decoder.operand(is_load ? 1 : 0));
    const Operand elements =
        decoder.operand_count() > 2
            ? decoder.operand(2)
            : Lowering::number(is_transposed ? fragment.lines : fragment.depth);
    const Operand bits =
        code_.compute(Type::S32, "mul.lo.s32", {elements, Lowering::number(fragment.element.bits)});
    stride_ = code_.compute(Type::S32, "shr.s32", {bits, Lowering::number(3)});
  }

  void move_all() {
    mover_.check({base_, stride_}, 1);
    const int count = fragment_.register_count();
    for (int next = 0; next < count;) {
      next += move_registers(next);
    }
    for (std::size_t copy = count; copy < data_.size(); ++copy) {
      code_.emit("mov.b32", {data_[copy], data_[copy % count]});
    }
    mover_.finish();
  }

 private:
  // The address of each lane's element at `place_of(lane)`.
  Operand address_of(const std::function<Fragment::Place(int lane)>& place_of) {
    const auto line = [&](int lane) {
      return is_transposed_ ? place_of(lane).depth : place_of(lane).line;
    };
    const auto byte = [&](int lane) {
      return (is_transposed_ ? place_of(lane).line : place_of(lane).depth) *
             fragment_.element.bits / 8;
    };
    const Operand offset = code_.compute(
        Type::S32, "mad.lo.s32", {code_.for_each_lane(line), stride_, code_.for_each_lane(byte)});
    return code_.compute(Type::U64, "add.s64",
                         {base_, code_.compute(Type::S64, "cvt.s64.s32", {offset})});
  }

  Operand address_of_element(int index) {
    return address_of([&](int lane) { return fragment_.place_of(lane, index); });
  }

  // Moves the register `first`, and the next if it is its neighbour in memory. Returns how many.
  int move_registers(int first) {
    const int in_register = fragment_.elements_in_register();
    const int index = first * in_register;
    const std::string word = fragment_.element.bits == 64 ? "b64" : "b32";
    if (!is_transposed_ && fragment_.run > in_register) {
      mover_.move("v2." + word, Lowering::vector({data_[first], data_[first + 1]}),
                  address_of_element(index));
      return 2;
    }
    if (!is_transposed_ || in_register == 1) {
      mover_.move(word, data_[first], address_of_element(index));
    } else if (in_register == 2) {
      const Fragment::Place corner = fragment_.place_of(0, index);
      mover_.move_transposed_tile(
          data_[first], address_of([&](int lane) {
            return Fragment::Place{corner.line + lane % 4 * 2, corner.depth + lane / 4};
          }));
    } else {  // only factors are bytes, so this is a load
      std::vector<Operand> bytes;
      for (int i = 0; i < in_register; ++i) {
        mover_.move("u8", bytes.emplace_back(code_.temporary(Type::B32)),
                    address_of_element(index + i));
      }
      code_.emit("mov.b32", {data_[first], Lowering::vector(bytes)});
    }
    return 1;
  }

  Fragment fragment_;
  bool is_transposed_;  // neighbours in memory are in different lines
  MatrixMover mover_;
  Lowering& code_;
  std::vector<Operand> data_;
  Operand base_;
  Operand stride_;  // in bytes
};

void decode_wmma(Decoder& decoder) {
  if (decoder.take("mma")) {
    decode_product(decoder);
    return;
  }
  const AccessKind kind =
      decoder.require_one_of({"load", "store"}) == 0 ? AccessKind::Load : AccessKind::Store;
  const MatrixShape shape = take_matrix_shape(decoder);
  const MatrixElement element = take_matrix_elements(decoder).front();
  const bool is_by_rows = decoder.require_one_of({"row", "col"}) == 0;
  if (decoder.take("a")) {
    FragmentMover(decoder, kind, shape.a(element), !is_by_rows).move_all();
  } else if (decoder.take("b")) {
    FragmentMover(decoder, kind, shape.b(element), is_by_rows).move_all();
  } else {
    decoder.require_one_of({"c", "d"});
    FragmentMover(decoder, kind, shape.sums(element), is_by_rows == shape.is_swapped()).move_all();
  }
}

void take_tile_modifiers(Decoder& decoder) {
  decoder.take("sync");
  decoder.take("aligned");
  if (!decoder.take("m8n8") || !decoder.take("b16")) decoder.unsupported();
}

// ldmatrix and stmatrix. Lanes 0 to 7 give the addresses of the first tile's lines, and so on.
template <AccessKind Kind>
void decode_tiles(Decoder& decoder) {
  take_tile_modifiers(decoder);
  const int tiles = 1 << decoder.require_one_of({"x1", "x2", "x4"});
  const bool transposes = decoder.take("trans");
  const std::vector<Operand> data = elements_of(decoder.operand(Kind == AccessKind::Load ? 0 : 1));
  if (std::ssize(data) != tiles) decoder.unsupported();

  MatrixMover mover(decoder, Kind, 16);
  Lowering& code = mover.code();
  const Operand lines = code.address_in(decoder.operand(Kind == AccessKind::Load ? 1 : 0));
  mover.check({lines}, kAllLanes >> (kWarpSize - 8 * tiles));
  const Operand in_shared = code.compute(Type::U32, "cvt.u32.u64", {lines});
  const Operand bytes = code.for_each_lane([](int lane) { return lane % 4 * 4; });
  mover.use_shared_addresses();
  for (int tile = 0; tile < tiles; ++tile) {
    const Operand giver = code.for_each_lane([&](int lane) { return 8 * tile + lane / 4; });
    const Operand line =
        code.compute(Type::U32, "shfl.sync.idx.b32",
                     {in_shared, giver, Lowering::number(31), Lowering::number(kAllLanes)});
    const Operand address = code.compute(Type::U32, "add.u32", {line, bytes});
    transposes ? mover.move_transposed_tile(data[tile], address)
               : mover.move("b32", data[tile], address);
  }
  mover.finish();
}

void decode_transpose(Decoder& decoder) {
  take_tile_modifiers(decoder);
  decoder.take("trans");
  Lowering(decoder).gather_warp();
  decoder.set_operands(Type::B32, {Type::B32});
  decoder.op.run = transpose_tile;
  decoder.op.dataflow = Dataflow::Transpose;
}

constexpr auto kTensorOpcodes = std::to_array<Opcode>({
    {"wmma", decode_wmma},
    {"mma", decode_product},
    {"ldmatrix", decode_tiles<AccessKind::Load>},
    {"stmatrix", decode_tiles<AccessKind::Store>},
    {"movmatrix", decode_transpose},
});

}  // namespace

std::span<const Opcode> tensor_opcodes() { return kTensorOpcodes; }

}  // namespace cudalabs::sim
