// Spells out a complex instruction as several simple ones, which every check and counter knows.
#pragma once

#include <functional>

#include "machine/instructions/decoder.h"

namespace cudalabs::sim {

// What it emits comes before the decoder's own op, and has that op's guard.
class Lowering {
 public:
  using Operand = ptx::Operand;

  // Leaves the decoder's own op with nothing to do, unless the caller gives it something.
  explicit Lowering(Decoder& decoder);

  static Operand number(std::uint64_t value) {
    return {.form = Operand::Form::Integer, .value = value};
  }
  static Operand at(const Operand& address, std::uint64_t offset = 0) {
    return {.form = Operand::Form::Address, .name = address.name, .value = offset};
  }
  static Operand vector(std::vector<Operand> elements) {
    return {.form = Operand::Form::Vector, .elements = std::move(elements)};
  }

  Operand temporary(Type type);
  // A constant of 32 bits with a value of its own in each lane.
  Operand for_each_lane(const std::function<int(int lane)>& value_of);

  // `name` is as in PTX, such as "add.u32". The reference lasts until the next op is emitted.
  Op& emit(std::string_view name, std::vector<Operand> operands);
  // The same, for the lanes in which `condition`, which came from test(), holds.
  Op& emit_if(const Operand& condition, std::string_view name, std::vector<Operand> operands);
  // For an op that no instruction has.
  Op& emit(Op op, const std::vector<Operand>& outputs, const std::vector<Operand>& inputs);

  // These emit an instruction with a new temporary as its result, and return that.
  Operand compute(Type result, std::string_view name, std::vector<Operand> inputs);
  Operand test(std::string_view name, std::vector<Operand> inputs);
  // What "[name + offset]" stands for, in 64 bits.
  Operand address_in(const Operand& brackets);

  // Runs `body` for each offset from 0 to below `end`, with the condition for the lanes that have
  // one.
  void loop(const Operand& end, int step,
            const std::function<void(const Operand& offset, const Operand& condition)>& body);

  // Waits for all 32 lanes, and orders their accesses as __syncwarp() does.
  void gather_warp();

 private:
  Op& emit_guarded(const std::optional<Operand>& guard, std::string_view name,
                   std::vector<Operand> operands);

  Decoder& decoder_;
  RoutineBuilder& builder_;
};

}  // namespace cudalabs::sim
