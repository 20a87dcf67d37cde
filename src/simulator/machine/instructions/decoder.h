// Turns one PTX instruction into an Op. Each family of instructions has a file in this folder.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "machine/routine_builder.h"
#include "machine/step.h"

namespace cudalabs::sim {

class Decoder {
 public:
  Decoder(RoutineBuilder& builder, const ptx::Instruction& instruction);

  // Throws Unsupported unless a family knows the opcode and has taken every modifier: one that was
  // ignored could change the result.
  Op decode();

  [[nodiscard]] const std::string& opcode() const { return instruction_.opcode; }
  [[nodiscard]] std::size_t operand_count() const { return instruction_.operands.size(); }
  [[nodiscard]] const ptx::Operand& operand(std::size_t index) const;

  [[nodiscard]] const std::vector<std::string>& all_modifiers() const {
    return instruction_.modifiers;
  }
  [[nodiscard]] const std::optional<ptx::Operand>& guard() const { return instruction_.guard; }
  void apply_guard(Op& to);

  // Each of these removes what it finds from the modifiers.
  bool take(std::string_view modifier);
  std::optional<std::uint32_t> take_one_of(std::initializer_list<std::string_view> modifiers);
  std::uint32_t require_one_of(std::initializer_list<std::string_view> modifiers);
  void ignore_starting_with(std::string_view prefix);
  std::optional<Space> take_space();
  Type take_type();  // the first that is left
  void take_float_modifiers();

  // A register that is wider than `type` is accepted only if `may_be_wider`.
  void add_output(const ptx::Operand& from, Type type, bool may_be_wider = false);
  void add_input(const ptx::Operand& from, Type type, bool may_be_wider = false);
  void add_output(Register output);
  void add_input(Register input);

  // Where an operand is, for an op that keeps its operands elsewhere.
  Register input_register(const ptx::Operand& from, Type type) {
    return checked(value_of(from, type), type, false);
  }

  // For the usual form: the result, and then the inputs in order.
  void set_operands(Type result, std::initializer_list<Type> inputs);

  // Puts the register of "[name + offset]" in in[0], and the offset in op.memory.
  void add_address(const ptx::Operand& from);

  // Runs `handler` on each lane in turn.
  void run_each_lane(LaneHandler handler);

  [[noreturn]] void unsupported() const;
  RoutineBuilder& builder() { return builder_; }

  Op op;

 private:
  Register checked(Register found, Type type, bool may_be_wider) const;
  Register negation_of(Register value, Type type);
  Register value_of(const ptx::Operand& from, Type type);
  Register address_of(const Place& place, std::uint64_t offset, std::uint8_t lane_bytes);

  RoutineBuilder& builder_;
  const ptx::Instruction& instruction_;
  std::vector<std::string_view> modifiers_;
};

inline void do_nothing(const Op& /*op*/, Step& /*step*/) {}

// The handler that run_each_lane() sets.
void run_lane_by_lane(const Op& op, Step& step);

struct Opcode {
  std::string_view name;
  void (*decode)(Decoder& decoder);
};

// The families. Those for arithmetic share opcodes, and are told apart by the instruction's type.
std::span<const Opcode> integer_opcodes();
std::span<const Opcode> float_opcodes();
std::span<const Opcode> half_opcodes();
std::span<const Opcode> bit_opcodes();
std::span<const Opcode> comparison_opcodes();
std::span<const Opcode> conversion_opcodes();
std::span<const Opcode> move_opcodes();
std::span<const Opcode> load_store_opcodes();
std::span<const Opcode> atomic_opcodes();
std::span<const Opcode> warp_opcodes();
std::span<const Opcode> control_opcodes();
std::span<const Opcode> video_opcodes();
std::span<const Opcode> tensor_opcodes();
std::span<const Opcode> async_opcodes();
std::span<const Opcode> texture_opcodes();
std::span<const Opcode> surface_opcodes();

}  // namespace cudalabs::sim
