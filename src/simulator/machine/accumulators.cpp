#include "machine/accumulators.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "machine/buffer.h"
#include "machine/grid.h"

namespace cudalabs::sim {
namespace {

bool is_plain_copy(const Op& op) {
  return op.dataflow == Dataflow::Copy && op.in_count == 1 && op.out_count == 1;
}

bool is_arithmetic(const Op& op) {
  return op.dataflow == Dataflow::Compute && op.flow == Flow::Next && op.out_count != 0;
}

// Registers are named by their offsets here.
class AccumulatorSearch {
 public:
  AccumulatorSearch(Routine& routine, const std::vector<BasicBlock>& blocks)
      : routine_(routine), blocks_(blocks) {
    for (std::uint32_t block = 0; block < blocks.size(); ++block) {
      for (std::uint32_t at = blocks[block].first_op; at < blocks[block].end_op; ++at) {
        note_uses(routine.ops[at], block);
      }
    }
  }

  void run() {
    for (const std::uint32_t offset : find_maybe_unwritten()) {
      watch_sums_in(offset);
    }
    watch_writers();
    for (Op& op : routine_.ops) {
      const bool may_be_local =
          op.memory.space == Space::Local || op.memory.space == Space::Generic;
      if (op.dataflow == Dataflow::Memory && op.memory.kind == AccessKind::Load && may_be_local)
        op.feeds = sum_fed_by(op);
    }
  }

 private:
  struct Uses {
    Register place;
    std::vector<Op*> readers;
    std::vector<Op*> writers;
    std::vector<std::uint32_t> read_first_in;  // blocks
    std::vector<std::uint32_t> written_in;     // blocks, in order
  };

  // A product's factors are not accumulators, so they are left out.
  [[nodiscard]] std::span<const Register> read_by(const Op& op) const {
    if (op.dataflow != Dataflow::Product) return op.inputs();
    return routine_.products[op.target].addend.registers;
  }

  [[nodiscard]] std::span<const Register> written_by(const Op& op) const {
    if (op.dataflow != Dataflow::Product) return op.outputs();
    return routine_.products[op.target].result.registers;
  }

  void note_uses(Op& op, std::uint32_t block) {
    for (const Register& input : read_by(op)) {
      if (input.is_constant || input.lane_bytes == 0) continue;
      Uses& uses = uses_[input.offset];
      uses.place = input;
      uses.readers.push_back(&op);
      if (uses.written_in.empty() || uses.written_in.back() != block)
        uses.read_first_in.push_back(block);
    }
    for (const Register& output : written_by(op)) {
      Uses& uses = uses_[output.offset];
      uses.writers.push_back(&op);
      if (!op.guarded) uses.written_in.push_back(block);
    }
  }

  // Walks back from the reads, and stops at the writes.
  [[nodiscard]] bool can_be_read_first(const Uses& uses) const {
    std::vector<std::uint32_t> pending = uses.read_first_in;
    std::set<std::uint32_t> seen;
    while (!pending.empty()) {
      const std::uint32_t block = pending.back();
      pending.pop_back();
      if (block == 0) return true;
      for (const std::uint32_t before : blocks_[block].predecessors) {
        if (!std::ranges::binary_search(uses.written_in, before) && seen.insert(before).second)
          pending.push_back(before);
      }
    }
    return false;
  }

  // The registers that some path reads before it writes them, and their copies.
  [[nodiscard]] std::set<std::uint32_t> find_maybe_unwritten() const {
    std::vector<std::uint32_t> pending;
    for (const auto& [offset, uses] : uses_) {
      if (can_be_read_first(uses)) pending.push_back(offset);
    }
    std::set<std::uint32_t> found;
    while (!pending.empty()) {
      const std::uint32_t offset = pending.back();
      pending.pop_back();
      if (!found.insert(offset).second) continue;
      for (const Op* reader : uses_.at(offset).readers) {
        if (is_plain_copy(*reader)) pending.push_back(reader->out[0].offset);
      }
    }
    return found;
  }

  // The ops that the register's value is computed by. A selection ends the search, because
  // `sum = is_first ? x : sum + x` is correct.
  [[nodiscard]] std::set<const Op*> ops_behind(std::uint32_t offset) const {
    std::set<const Op*> found;
    std::vector<std::uint32_t> pending = {offset};
    while (!pending.empty()) {
      const auto uses = uses_.find(pending.back());
      pending.pop_back();
      if (uses == uses_.end()) continue;
      for (const Op* writer : uses->second.writers) {
        if (!is_arithmetic(*writer) && !is_plain_copy(*writer)) continue;
        if (!found.insert(writer).second) continue;
        for (const Register& input : writer->inputs()) {
          pending.push_back(input.offset);
        }
      }
    }
    return found;
  }

  void watch_sums_in(std::uint32_t offset) {
    const Uses& uses = uses_.at(offset);
    const std::set<const Op*> behind = ops_behind(offset);
    for (Op* reader : uses.readers) {
      const bool accumulates = is_arithmetic(*reader) && behind.contains(reader);
      if (accumulates || reader->dataflow == Dataflow::Product)
        watch_of(*reader).sums.push_back({uses.place, number_of(offset)});
    }
  }

  // The source of a copy is watched too, so the list grows meanwhile.
  void watch_writers() {
    for (std::uint32_t number = 0; number < watched_.size(); ++number) {
      for (Op* writer : uses_.at(watched_[number]).writers) {
        Watch& watch = watch_of(*writer);
        watch.written.push_back(number);
        if (is_plain_copy(*writer) && is_variable(writer->in[0]))
          watch.copied = number_of(writer->in[0].offset);
      }
    }
    routine_.watched_registers = static_cast<std::uint32_t>(watched_.size());
  }

  // The decoder's tables of a value for each lane are never written either.
  [[nodiscard]] bool is_variable(Register place) const {
    const auto is_here = [&](const auto& table) { return table.second.offset == place.offset; };
    return !place.is_constant && place.lane_bytes != 0 &&
           std::ranges::none_of(routine_.lane_constants, is_here);
  }

  // Arithmetic counts if it is on floats and its result is stored at once, as in `sums[i] += x`.
  [[nodiscard]] Feeds sum_fed_by(const Op& load) const {
    const auto is_store = [](const Op* op) { return op->memory.kind == AccessKind::Store; };
    for (const Register& loaded : load.outputs()) {
      for (const Op* reader : uses_.at(loaded.offset).readers) {
        if (reader->dataflow == Dataflow::Product) return Feeds::Product;
        const bool is_float = reader->unit == Unit::Fp32 || reader->unit == Unit::Fp64;
        if (!is_float || !is_arithmetic(*reader)) continue;
        if (std::ranges::any_of(uses_.at(reader->out[0].offset).readers, is_store))
          return Feeds::Arithmetic;
      }
    }
    return Feeds::Nothing;
  }

  std::uint32_t number_of(std::uint32_t offset) {
    const auto [entry, is_new] = numbers_.try_emplace(offset, watched_.size());
    if (is_new) watched_.push_back(offset);
    return entry->second;
  }

  Watch& watch_of(Op& op) {
    if (op.watch == nullptr) op.watch = &routine_.watches.emplace_back();
    return *op.watch;
  }

  Routine& routine_;
  const std::vector<BasicBlock>& blocks_;
  std::unordered_map<std::uint32_t, Uses> uses_;
  std::vector<std::uint32_t> watched_;  // by number
  std::map<std::uint32_t, std::uint32_t> numbers_;
};

}  // namespace

void find_accumulators(Routine& routine, const std::vector<BasicBlock>& blocks) {
  AccumulatorSearch(routine, blocks).run();
}

void watch_accumulators(const Op& op, const Step& step) {
  std::vector<LaneMask>& unwritten = step.frame->unwritten;
  const Watch& watch = *op.watch;
  for (const Watch::Sum& sum : watch.sums) {
    const LaneMask lanes = unwritten[sum.number] & step.lanes;
    if (lanes != 0) step.grid->announce(&Observer::summed_unwritten, op, step, sum.place, lanes);
  }
  const LaneMask copied = watch.copied ? unwritten[*watch.copied] & step.lanes : 0;
  for (const std::uint32_t number : watch.written) {
    unwritten[number] = (unwritten[number] & ~step.lanes) | copied;
  }
}

// No record is kept of writes to local memory, but it starts as poison. That is a NaN which no
// arithmetic gives. An integer might equal it by chance, though not in every lane.
void watch_local_load(const Op& op, const Step& step, LaneMask lanes) {
  constexpr std::uint64_t kWidePoison = std::uint64_t{kPoison} << 32 | kPoison;
  const bool is_float = op.type == Type::F32 || op.type == Type::F64;
  for (const Register& output : op.outputs()) {
    const LaneMask poisoned =
        output.lane_bytes == 8
            ? lanes_where([&](int i) { return step.get<std::uint64_t>(output, i) == kWidePoison; })
            : lanes_where([&](int i) { return step.get<std::uint32_t>(output, i) == kPoison; });
    const LaneMask found = poisoned & lanes;
    if (is_float ? found != 0 : found == kAllLanes)
      step.grid->announce(&Observer::summed_unwritten, op, step, output, found);
  }
}

}  // namespace cudalabs::sim
