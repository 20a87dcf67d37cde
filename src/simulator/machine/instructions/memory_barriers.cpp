// To the checks, arriving is an atomic that releases, and testing is a load that acquires.
#include "machine/instructions/memory_barriers.h"

#include "machine/grid.h"

namespace cudalabs::sim {
namespace {

using ptx::Operand;

// A barrier's 8 bytes. A program sees them only as the token that arriving returns.
struct BarrierState {
  std::int64_t expected : 21;
  std::int64_t pending : 21;
  std::int64_t pending_bytes : 21;
  std::uint64_t parity : 1;
};

// Calls change(state, lane) for each lane in turn.
template <typename Change>
void for_each_barrier(std::byte* base, const Pattern& pattern, Change change) {
  for (const int lane : EachLane(pattern.lanes)) {
    BarrierState state;
    std::memcpy(&state, base + pattern.delta[lane], sizeof state);
    change(state, lane);
    std::memcpy(base + pattern.delta[lane], &state, sizeof state);
  }
}

void initialise_barrier(const Op& op, Step& step, std::byte* base, const Pattern& pattern) {
  for_each_barrier(base, pattern, [&](BarrierState& state, int lane) {
    const auto count = step.get<std::int64_t>(op.in[1], lane);
    state = {count, count, 0, 0};
  });
}

constexpr std::uint32_t kDropsOut = 1;  // Op::mode

// The low half of in[1] is the number of arrivals, and the high half more bytes to expect.
void update_barrier(const Op& op, Step& step, std::byte* base, const Pattern& pattern) {
  for_each_barrier(base, pattern, [&](BarrierState& state, int lane) {
    const auto change = step.get<std::int64_t>(op.in[1], lane);
    const auto arrivals = static_cast<std::int32_t>(change);
    step.set_bits(op.out[0], lane, std::bit_cast<std::uint64_t>(state));
    if (op.mode == kDropsOut) state.expected -= arrivals;
    state.pending -= arrivals;
    state.pending_bytes += change >> 32;
    if (state.pending == 0 && state.pending_bytes == 0) {
      state.pending = state.expected;
      state.parity ^= 1;
    }
  });
}

// in[1] holds the parity of the phase that is awaited.
void test_barrier(const Op& op, Step& step, std::byte* base, const Pattern& pattern) {
  LaneMask complete = 0;
  for_each_barrier(base, pattern, [&](const BarrierState& state, int lane) {
    if (state.parity != (step.bits(op.in[1], lane) & 1)) complete |= lane_bit(lane);
  });
  step.set_predicate(op.out[0], complete, pattern.lanes);
  if (complete != 0) step.grid->announce(&Observer::phase_seen_complete, step);
  if (complete != pattern.lanes) step.warp->patience = 0;
}

Op& emit_update(Lowering& code, const Operand& token, const Operand& address, bool is_shared,
                const Operand& arrivals, const Operand& more_bytes) {
  const Operand change =
      code.compute(Type::B64, "mov.b64", {Lowering::vector({arrivals, more_bytes})});
  Op& op = code.emit(is_shared ? "atom.release.cta.shared.add.u64" : "atom.release.cta.add.u64",
                     {token, address, change});
  op.memory.transfer = update_barrier;
  op.mode = 0;
  return op;
}

Operand negative_of(Lowering& code, const Operand& count) {
  return code.compute(Type::S32, "sub.s32", {Lowering::number(0), count});
}

void decode_arrival(Decoder& decoder, Lowering& code, bool is_shared, bool drops_out) {
  decoder.take("noComplete");
  Operand arrivals = Lowering::number(1);
  Operand bytes = Lowering::number(0);
  const bool expects_bytes = decoder.take("expect_tx");
  if (decoder.operand_count() > 2) (expects_bytes ? bytes : arrivals) = decoder.operand(2);
  Op& op = emit_update(code, decoder.operand(0), decoder.operand(1), is_shared, arrivals, bytes);
  op.mode = drops_out ? kDropsOut : 0;
}

void decode_barrier_test(Decoder& decoder, Lowering& code, bool is_shared) {
  Operand parity = decoder.operand(2);
  if (!decoder.take("parity"))
    parity = code.compute(Type::U64, "shr.u64", {parity, Lowering::number(63)});
  const std::optional<Register> given = decoder.builder().find_register(parity.name);
  const Register awaited = given ? *given : decoder.builder().constant(parity.value, 4);
  const Register result = decoder.input_register(decoder.operand(0), Type::Pred);
  Op& op = code.emit(is_shared ? "ld.acquire.cta.shared.u64" : "ld.acquire.cta.u64",
                     {code.temporary(Type::U64), decoder.operand(1)});
  op.memory.transfer = test_barrier;
  op.out[0] = result;
  op.in[op.in_count++] = awaited;
}

}  // namespace

void emit_copy_completion(Lowering& code, const Operand& address, int arrivals,
                          const Operand& bytes) {
  code.emit({.run = announce_async_step, .mode = static_cast<std::uint32_t>(AsyncStep::HandOver)},
            {}, {});
  emit_update(code, {.name = "_"}, address, true, Lowering::number(arrivals),
              negative_of(code, bytes));
}

void announce_async_step(const Op& op, Step& step) {
  step.grid->announce(&Observer::async_step, static_cast<AsyncStep>(op.mode), op.target, step);
}

void decode_memory_barrier(Decoder& decoder) {
  Lowering code(decoder);
  const bool is_shared = decoder.take_space() == Space::Shared;
  decoder.take_one_of({"release", "acquire", "relaxed"});
  decoder.take_one_of({"cta", "cluster"});
  decoder.take("b64");
  const Operand none = Lowering::number(0);
  if (decoder.take("init")) {
    const Operand count = code.compute(Type::U64, "cvt.u64.u32", {decoder.operand(1)});
    code.emit(is_shared ? "st.shared.u64" : "st.u64", {decoder.operand(0), count}).memory.transfer =
        initialise_barrier;
  } else if (const auto drops_out = decoder.take_one_of({"arrive", "arrive_drop"})) {
    decode_arrival(decoder, code, is_shared, *drops_out == 1);
  } else if (decoder.take_one_of({"test_wait", "try_wait"})) {
    decode_barrier_test(decoder, code, is_shared);
  } else if (decoder.take("expect_tx")) {
    emit_update(code, {.name = "_"}, decoder.operand(0), is_shared, none, decoder.operand(1));
  } else if (decoder.take("complete_tx")) {
    emit_update(code, {.name = "_"}, decoder.operand(0), is_shared, none,
                negative_of(code, decoder.operand(1)));
  } else if (!decoder.take("inval")) {
    decoder.unsupported();
  }
}

}  // namespace cudalabs::sim
