// Gathers a kernel, the functions that it reaches and their shared arrays into a Program.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "machine/image.h"
#include "machine/program.h"

namespace cudalabs::sim {

// Places `variable` at `end`, aligned, and moves `end` past it.
Slot place(const ptx::Variable& variable, std::uint32_t& end);

class ProgramBuilder {
 public:
  // Lays out the kernel's parameters. The caller gives them an address before it calls decode().
  ProgramBuilder(const Image& image, Program& program, const ptx::Function& kernel);

  void decode(const Symbol& kernel);

  // For the builders of routines.
  [[nodiscard]] const Image& image() const { return image_; }
  [[nodiscard]] const Program& program() const { return program_; }
  Address shared_address(const ptx::Variable& variable);
  // The place of the name in Program::dynamic_shared_names.
  std::size_t note_dynamic_name(const std::string& name);
  // Since Ampere each block has a little more shared memory, which cooperative groups use.
  Address reserved_shared_address();
  void include(const Symbol& function);
  void include_pointer_targets();

  void note_device_runtime_call() { program_.calls_device_runtime = true; }

 private:
  Address reserved_shared_ = 0;
  const Image& image_;
  Program& program_;
  std::vector<const Symbol*> functions_;
  std::set<const Symbol*> included_;
  bool has_pointer_targets_ = false;
  std::map<const ptx::Variable*, std::size_t> shared_arrays_;
};

}  // namespace cudalabs::sim
