// Shuffles, votes, matches and barriers.
#include <array>

#include "machine/barriers.h"
#include "machine/grid.h"
#include "machine/instructions/decoder.h"
#include "machine/instructions/numbers.h"

namespace cudalabs::sim {
namespace {

constexpr std::uint32_t kCollectiveCost = 10;

void make_collective(Decoder& decoder, Handler run) {
  if (!decoder.take("sync")) decoder.unsupported();
  decoder.op.flow = Flow::Collective;
  decoder.op.run = run;
  decoder.op.cost = kCollectiveCost;
  decoder.op.dataflow = Dataflow::Opaque;
  decoder.add_input(decoder.operand(decoder.operand_count() - 1), Type::B32);
}

// "d" or "d|p".
void add_result_and_flag(Decoder& decoder) {
  const ptx::Operand& result = decoder.operand(0);
  const bool is_pair = result.form == ptx::Operand::Form::Pair;
  decoder.add_output(is_pair ? result.elements[0] : result, Type::B32);
  if (is_pair) decoder.add_output(result.elements[1], Type::Pred);
}

enum ShuffleMode : std::uint32_t { kShuffleUp, kShuffleDown, kButterfly, kIndex };

// A lane whose source would be outside its segment of the warp reads its own value.
template <ShuffleMode Mode>
void shuffle(const Op& op, Step& step) {
  Row<int> sources;
  LaneMask in_range = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const int distance = step.get<int>(op.in[2], lane) & 31;
    const int bounds = step.get<int>(op.in[3], lane);
    const int segment_bits = bounds >> 8 & 31;
    const int segment_start = lane & segment_bits;
    const int limit = segment_start | (bounds & 31 & ~segment_bits);
    int source = segment_start | (distance & ~segment_bits);
    if (Mode == kShuffleUp) source = lane - distance;
    if (Mode == kShuffleDown) source = lane + distance;
    if (Mode == kButterfly) source = lane ^ distance;
    const bool is_in_range = Mode == kShuffleUp ? source >= limit : source <= limit;
    in_range |= choose(is_in_range, kLaneBits[lane], 0);
    sources[lane] = choose(is_in_range, source, lane);
  }

  const Exchange& exchange = *step.exchange;
  const auto reads_absent_lane = [&](int lane) {
    return !has_lane(exchange.present, sources[lane]);
  };
  if (step.warp->traced ||
      (exchange.present != kAllLanes && (lanes_where(reads_absent_lane) & step.lanes) != 0)) {
    step.grid->announce(&Observer::shuffled, op, step, sources);
  }
  Row<std::uint32_t> results;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    results[lane] = static_cast<std::uint32_t>(exchange.values[sources[lane]]);
  }
  step.set_row(op.out[0], results, step.lanes);
  if (op.out_count > 1) step.set_predicate(op.out[1], in_range);
}

void decode_shuffle(Decoder& decoder) {
  constexpr std::array kShuffles = {shuffle<kShuffleUp>, shuffle<kShuffleDown>, shuffle<kButterfly>,
                                    shuffle<kIndex>};
  make_collective(decoder, kShuffles[decoder.require_one_of({"up", "down", "bfly", "idx"})]);
  decoder.op.dataflow = Dataflow::Shuffle;
  decoder.take("b32");
  add_result_and_flag(decoder);
  for (std::size_t i = 1; i <= 3; ++i) {
    decoder.add_input(decoder.operand(i), Type::B32);
  }
}

LaneMask lanes_offering(const Exchange& exchange, std::uint64_t value) {
  return exchange.present & exchange.named &
         lanes_where([&](int lane) { return exchange.values[lane] == value; });
}

enum VoteMode : std::uint32_t { kAll, kAny, kUniform, kBallot };

void vote(const Op& op, Step& step) {
  const LaneMask yes = lanes_offering(*step.exchange, 1);
  const LaneMask no = lanes_offering(*step.exchange, 0);
  const std::array<LaneMask, 4> results = {no == 0, yes != 0, yes == 0 || no == 0, yes};
  step.fill(op.out[0], results[op.mode]);
}

void decode_vote(Decoder& decoder) {
  make_collective(decoder, vote);
  decoder.op.mode = decoder.require_one_of({"all", "any", "uni", "ballot"});
  decoder.add_output(decoder.operand(0), decoder.take_type());
  decoder.add_input(decoder.operand(1), Type::Pred);
}

void match(const Op& op, Step& step) {
  const Exchange& exchange = *step.exchange;
  for (const int lane : EachLane(step.lanes)) {
    LaneMask same = lanes_offering(exchange, exchange.values[lane]);
    if (op.mode == kAll && same != (exchange.present & exchange.named)) same = 0;
    for (const Register& output : op.outputs()) {
      step.set_bits(output, lane, same);
    }
  }
}

void decode_match(Decoder& decoder) {
  make_collective(decoder, match);
  decoder.op.mode = decoder.require_one_of({"all", "any"});
  add_result_and_flag(decoder);
  decoder.add_input(decoder.operand(1), decoder.take_type());
}

// Op::mode is the place of the operation in decode_reduction()'s list.
void reduce_warp(const Op& op, Step& step) {
  const Exchange& exchange = *step.exchange;
  std::optional<std::int64_t> result;
  for (const int lane : EachLane(exchange.present)) {
    const auto value = static_cast<std::int64_t>(integer_value(exchange.values[lane], op.type));
    const std::int64_t before = result.value_or(0);
    const std::array combined = {before + value, std::min(before, value), std::max(before, value),
                                 before & value, before | value,          before ^ value};
    result = result ? combined[op.mode] : value;
  }
  step.fill(op.out[0], result.value_or(0));
}

void decode_reduction(Decoder& decoder) {
  make_collective(decoder, reduce_warp);
  decoder.op.mode = decoder.require_one_of({"add", "min", "max", "and", "or", "xor"});
  decoder.op.type = decoder.take_type();
  decoder.op.dataflow = Dataflow::Compute;
  if (!ptx::is_integer(decoder.op.type)) decoder.unsupported();
  decoder.add_output(decoder.operand(0), Type::B32);
  decoder.add_input(decoder.operand(1), Type::B32);
}

void elect(const Op& op, Step& step) {
  const int leader = first_lane(step.exchange->present);
  step.fill(op.out[0], leader);
  step.set_predicate(op.out[op.out_count - 1], lane_bit(leader));
}

void decode_election(Decoder& decoder) {
  make_collective(decoder, elect);
  add_result_and_flag(decoder);
}

void active_mask(const Op& op, Step& step) { step.fill(op.out[0], step.lanes); }

void decode_active_mask(Decoder& decoder) {
  decoder.set_operands(decoder.take_type(), {});
  decoder.op.run = active_mask;
}

void sync_warp(const Op& /*op*/, Step& step) {
  step.grid->announce(&Observer::warp_synced, *step.warp, step.exchange->present);
}

void decode_barrier(Decoder& decoder) {
  if (decoder.take("warp")) {
    make_collective(decoder, sync_warp);
    return;
  }
  Op& op = decoder.op;
  op.flow = Flow::Barrier;
  op.cost = 10;
  op.dataflow = Dataflow::Opaque;
  decoder.take("cta");
  if (decoder.take("aligned") || decoder.opcode() == "bar") op.mode |= kBarrierAligned;
  const bool reduces = decoder.take("red");
  if (reduces) {
    op.mode |= kBarrierCount << decoder.require_one_of({"popc", "and", "or"});
    decoder.add_output(decoder.operand(0), decoder.take_type());
  } else if (decoder.require_one_of({"sync", "arrive"}) == 1) {
    op.mode |= kBarrierNoWait;
  }

  const std::size_t number = reduces ? 1 : 0;
  const bool has_count = decoder.operand_count() == (reduces ? 4 : 2);
  decoder.add_input(decoder.operand(number), Type::U32);
  if (has_count) {
    decoder.add_input(decoder.operand(number + 1), Type::U32);
  } else {
    decoder.add_input(decoder.builder().constant(0, 4));
  }
  if (reduces) decoder.add_input(decoder.operand(decoder.operand_count() - 1), Type::Pred);
}

constexpr auto kWarpOpcodes = std::to_array<Opcode>({
    {"shfl", decode_shuffle},
    {"vote", decode_vote},
    {"match", decode_match},
    {"redux", decode_reduction},
    {"elect", decode_election},
    {"activemask", decode_active_mask},
    {"bar", decode_barrier},
    {"barrier", decode_barrier},
});

}  // namespace

std::span<const Opcode> warp_opcodes() { return kWarpOpcodes; }

}  // namespace cudalabs::sim
