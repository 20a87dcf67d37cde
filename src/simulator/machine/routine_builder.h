// Decodes one function, giving each of its names a place.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "machine/program_builder.h"

namespace cudalabs::sim {

// What a name that is not a register stands for.
struct Place {
  enum class Kind : std::uint8_t {
    Fixed,            // `value` is an address
    Local,            // `value` is an offset in private memory
    Parameter,        // likewise
    KernelParameter,  // `value` is an offset in the kernel's arguments
  };

  Kind kind = Kind::Fixed;
  std::uint64_t value = 0;
  std::uint32_t bytes = 0;
  bool is_shared = false;
  std::optional<std::size_t> dynamic_shared_name = {};  // as in Constant
};

class RoutineBuilder {
 public:
  RoutineBuilder(ProgramBuilder& program, const Symbol& function, Routine& routine);

  void build();

  // For the decoders of instructions.
  std::optional<Register> find_register(const std::string& name);
  std::optional<Place> find_place(const std::string& name);
  Register temporary(std::uint8_t lane_bytes);
  Register constant(std::uint64_t bits, std::uint8_t lane_bytes,
                    std::optional<std::size_t> dynamic_shared_name = {});
  Register lane_constant(const Row<std::uint32_t>& values);
  Register carry_flag();
  // Lets an instruction of the decoder's own making name the register.
  std::string give_name(Register place);

  // Adds an op of the decoder's own making, ahead of the one that is being decoded. If it is a
  // branch, its target is an op already.
  void emit_helper(Op op);

  // Branches name instructions until build() has seen which op each became.
  [[nodiscard]] std::uint32_t label(const std::string& name) const;
  std::uint32_t switch_table(const std::string& name);

  // The address of the function, or 0 if no module defines it.
  Address include_function(const std::string& name);

  Routine& routine() { return routine_; }
  ProgramBuilder& program() { return program_; }

 private:
  void lay_out_private_memory();
  Place place_in_shared(const ptx::Variable& variable);
  void decode(const ptx::Instruction& instruction);
  void resolve_labels(const std::vector<std::uint32_t>& first_op_of);

  ProgramBuilder& program_;
  const ptx::Module& module_;
  const ptx::Function& function_;
  Routine& routine_;
  std::map<std::string, Register> registers_;
  std::map<std::string, Place> places_;
  std::map<std::tuple<std::uint64_t, std::uint8_t, std::optional<std::size_t>>, Register>
      constants_;
  std::map<std::pair<int, bool>, const Site*> sites_;
  const Site* site_ = nullptr;
  std::uint32_t next_predicate_ = 0;
};

}  // namespace cudalabs::sim
