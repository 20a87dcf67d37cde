// Atomics and fences. Lanes take their turns one after another, which makes each atomic.
#include <array>

#include "machine/grid.h"
#include "machine/instructions/lowering.h"
#include "machine/instructions/memory_modifiers.h"
#include "machine/instructions/narrow_floats.h"

namespace cudalabs::sim {
namespace {

// Op::mode, in the order of the modifiers in decode_atomic().
enum Operation : std::uint32_t {
  kAdd,
  kIncrement,
  kDecrement,
  kAnd,
  kOr,
  kXor,
  kExchange,
  kCompareAndSwap,
  kMinimum,
  kMaximum,
};

std::uint64_t add(const Op& op, std::uint64_t a, std::uint64_t b, bool is_shared) {
  const auto add_halves = [&](int shift) {
    const double sum = float_value(a >> shift, op.type) + float_value(b >> shift, op.type);
    return std::uint64_t{to_narrow(sum, op.type)} << shift;
  };
  // The adder in the memory system, unlike the one that serves shared memory, flushes subnormals.
  const auto flushed = [&](float value) { return is_shared ? value : flush_subnormal(value); };
  switch (op.type) {
    case Type::F16:
    case Type::BF16: return add_halves(0);
    case Type::F16x2:
    case Type::BF16x2: return add_halves(0) | add_halves(16);
    case Type::F32:
      return to_bits(
          canonical(flushed(flushed(from_bits<float>(a)) + flushed(from_bits<float>(b)))));
    case Type::F64: return to_bits(from_bits<double>(a) + from_bits<double>(b));
    default: return a + b;
  }
}

std::uint64_t apply(const Op& op, const Step& step, int lane, std::uint64_t old) {
  const std::uint64_t b = step.bits(op.in[1], lane) & low_bits(ptx::bits_of(op.type));
  switch (op.mode) {
    case kAdd:
      return add(
          op, old, b,
          op.memory.space == Space::Shared || kSharedWindow.contains(step.bits(op.in[0], lane)));
    case kIncrement: return old >= b ? 0 : old + 1;
    case kDecrement: return old == 0 || old > b ? b : old - 1;
    case kAnd: return old & b;
    case kOr: return old | b;
    case kXor: return old ^ b;
    case kExchange: return b;
    case kCompareAndSwap: return old == b ? step.bits(op.in[2], lane) : old;
    case kMinimum: return integer_value(b, op.type) < integer_value(old, op.type) ? b : old;
    default: return integer_value(b, op.type) > integer_value(old, op.type) ? b : old;
  }
}

template <typename Element>
void update(const Op& op, Step& step, std::byte* base, const Pattern& pattern) {
  for (const int lane : EachLane(pattern.lanes)) {
    std::byte* place = base + pattern.delta[lane];
    Element old = 0;
    std::memcpy(&old, place, sizeof old);
    const auto updated = static_cast<Element>(apply(op, step, lane, old));
    std::memcpy(place, &updated, sizeof updated);
    if (op.out_count != 0) step.set_bits(op.out[0], lane, old);
  }
}

// Each element is atomic by itself.
void decode_vector_atomic(Decoder& decoder) {
  const int bytes = ptx::bytes_of(decoder.take_type());
  std::string name = decoder.opcode();
  for (const std::string& modifier : decoder.all_modifiers()) {
    if (!modifier.starts_with('v')) name += "." + modifier;
  }
  decoder.ignore_starting_with("");
  const std::size_t first_input = decoder.opcode() == "atom" ? 1 : 0;
  ptx::Operand address = decoder.operand(first_input);
  const std::vector<ptx::Operand>& values = decoder.operand(first_input + 1).elements;
  if (first_input == 1 && decoder.operand(0).elements.size() != values.size())
    decoder.unsupported();
  Lowering code(decoder);
  for (std::size_t i = 0; i < values.size(); ++i, address.value += bytes) {
    std::vector<ptx::Operand> operands = {address, values[i]};
    if (first_input == 1) operands.insert(operands.begin(), decoder.operand(0).elements[i]);
    code.emit(name, operands);
  }
}

// `red` is `atom` without a result.
void decode_atomic(Decoder& decoder) {
  if (decoder.take_one_of({"v2", "v4", "v8"})) {
    decode_vector_atomic(decoder);
    return;
  }
  Op& op = decoder.op;
  take_memory_modifiers(decoder, AccessKind::Atomic);
  op.mode = decoder.require_one_of(
      {"add", "inc", "dec", "and", "or", "xor", "exch", "cas", "min", "max"});
  op.type = decoder.take_type();
  decoder.take("noftz");
  op.memory.bytes = ptx::bytes_of(op.type);
  op.memory.accumulates = op.mode <= kDecrement;
  op.memory.overwrites = op.mode == kExchange;
  if (op.memory.bytes == 1 || (ptx::is_float(op.type) && op.mode != kAdd)) decoder.unsupported();
  op.memory.transfer = op.memory.bytes == 4 ? update<std::uint32_t> : update<std::uint64_t>;
  if (op.memory.bytes == 2) op.memory.transfer = update<std::uint16_t>;

  std::size_t next = 0;
  if (decoder.opcode() == "atom") decoder.add_output(decoder.operand(next++), op.type);
  decoder.add_address(decoder.operand(next++));
  decoder.add_input(decoder.operand(next++), op.type);
  if (op.mode == kCompareAndSwap) decoder.add_input(decoder.operand(next), op.type);
}

// Every access takes effect at once here, so a fence matters only to the race check.
void fence(const Op& op, Step& step) {
  step.grid->announce(&Observer::fenced, op, step);
  step.warp->note_poll(false);
}

void decode_fence(Decoder& decoder) {
  if (decoder.take_one_of({"proxy", "mbarrier_init"})) {  // These order no thread with another.
    decoder.ignore_starting_with("");
    decoder.op.run = do_nothing;
    return;
  }
  decoder.take_one_of({"sc", "acq_rel", "acquire", "release"});
  decoder.op.memory.block_scope = decoder.require_one_of({"cta", "gl", "gpu", "sys"}) == 0;
  decoder.op.run = fence;
  decoder.op.cost = 20;
}

constexpr auto kAtomicOpcodes = std::to_array<Opcode>({
    {"atom", decode_atomic},
    {"red", decode_atomic},
    {"membar", decode_fence},
    {"fence", decode_fence},
});

}  // namespace

std::span<const Opcode> atomic_opcodes() { return kAtomicOpcodes; }

}  // namespace cudalabs::sim
