// PTX modules loaded on one device: their variables in memory and their kernels as programs.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "machine/device_memory.h"
#include "machine/program.h"
#include "ptx/module.h"

namespace cudalabs::sim {

// Something that a module defines: a function, or else a variable.
struct Symbol {
  const ptx::Module* module = nullptr;
  const ptx::Function* function = nullptr;
  const ptx::Variable* variable = nullptr;
  Address address = 0;  // shared variables have none until a kernel uses them
};

class Image {
 public:
  // __managed__ variables are the same on every device, so all images share this list of them.
  using ManagedVariables = std::map<const ptx::Variable*, Address>;

  // Modules that are loaded together can use each other's symbols, as with nvcc -rdc=true.
  Image(const std::vector<const ptx::Module*>& modules, DeviceMemory& memory, int device,
        ManagedVariables& managed);

  // What `name` means in `module`, or null.
  [[nodiscard]] const Symbol* find(const ptx::Module& module, const std::string& name) const;

  // The kernel that device code names by this address, or null.
  [[nodiscard]] const Symbol* kernel_at(Address address) const;

  // Decodes the kernel on first use.
  const Program& program(const Symbol& kernel);

  [[nodiscard]] bool has_program(const Program& program) const;

  // The functions that a call through a pointer might reach.
  [[nodiscard]] std::vector<const Symbol*> functions_with_address_taken() const;

 private:
  void define(const std::string& name, bool is_visible, const Symbol& symbol);
  Buffer& allocate(BufferKind kind, std::uint64_t size);
  void initialise(const Symbol& symbol);

  DeviceMemory& memory_;
  int device_;
  std::vector<const ptx::Module*> modules_;
  // Visible symbols are filed under a null module.
  std::map<std::pair<const ptx::Module*, std::string>, Symbol> symbols_;
  std::map<const Symbol*, std::unique_ptr<Program>> programs_;
};

}  // namespace cudalabs::sim
