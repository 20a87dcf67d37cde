#include "machine/image.h"

#include <algorithm>
#include <cstring>

#include "machine/program_builder.h"
#include "report/text.h"
#include "report/unsupported.h"

namespace cudalabs::sim {
namespace {

BufferKind kind_of(const ptx::Variable& variable) {
  if (variable.is_managed) return BufferKind::ManagedVariable;
  if (variable.name.starts_with("$") || variable.name.starts_with("__unnamed")) {
    return BufferKind::Internal;
  }
  return variable.space == Space::Const ? BufferKind::Constant : BufferKind::Variable;
}

// The names that a module uses as values, as opposed to calling them.
std::set<std::string> names_used_as_values(const ptx::Module& module) {
  std::set<std::string> names;
  for (const ptx::Variable& variable : module.variables) {
    for (const ptx::Relocation& relocation : variable.relocations) {
      names.insert(relocation.symbol);
    }
  }
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Instruction& instruction : function.instructions) {
      if (instruction.opcode == "mov" && !instruction.operands.empty()) {
        names.insert(instruction.operands.back().name);
      }
    }
  }
  return names;
}

}  // namespace

Image::Image(const std::vector<const ptx::Module*>& modules, DeviceMemory& memory, int device,
             ManagedVariables& managed)
    : memory_(memory), device_(device), modules_(modules) {
  Address next_function = kFirstFunctionAddress;
  std::vector<Symbol> fresh_variables;
  for (const ptx::Module* module : modules) {
    for (const ptx::Function& function : module->functions) {
      define(function.name, function.is_visible, {module, &function, nullptr, next_function++});
    }
    for (const ptx::Variable& variable : module->variables) {
      Symbol symbol{module, nullptr, &variable, 0};
      if (const auto known = managed.find(&variable); known != managed.end()) {
        symbol.address = known->second;
      } else if (variable.space != Space::Shared) {
        if (variable.is_extern) continue;
        Buffer& buffer = allocate(kind_of(variable), variable.bytes);
        buffer.name = variable.name;
        symbol.address = buffer.address;
        if (variable.is_managed) managed[&variable] = buffer.address;
        fresh_variables.push_back(symbol);
      }
      define(variable.name, variable.is_visible, symbol);
    }
  }
  // Only now are all the addresses known that an initial value may hold.
  for (const Symbol& symbol : fresh_variables) {
    initialise(symbol);
  }
}

void Image::define(const std::string& name, bool is_visible, const Symbol& symbol) {
  symbols_.try_emplace({is_visible ? nullptr : symbol.module, name}, symbol);
}

Buffer& Image::allocate(BufferKind kind, std::uint64_t size) {
  Buffer* buffer = memory_.allocate(kind, std::max<std::uint64_t>(size, 1), device_);
  if (buffer == nullptr) {
    throw Unsupported(text("a variable of ", size, " bytes, which is over its memory limit"));
  }
  buffer->touched_chunks = ByteSet();  // zeros, not poison
  buffer->defined.insert(0, buffer->size);
  return *buffer;
}

void Image::initialise(const Symbol& symbol) {
  const ptx::Variable& variable = *symbol.variable;
  Buffer& buffer = *memory_.find(symbol.address);
  if (buffer.is_host_visible()) std::memset(buffer.data, 0, buffer.size);
  std::ranges::transform(variable.initial_bytes, buffer.data,
                         [](std::uint8_t byte) { return std::byte{byte}; });
  for (const ptx::Relocation& relocation : variable.relocations) {
    const Symbol* target = find(*symbol.module, relocation.symbol);
    const Address address = target != nullptr ? target->address + relocation.addend : 0;
    const Address part = address >> (8 * relocation.first_byte);
    std::memcpy(buffer.data + relocation.offset, &part, relocation.bytes);
  }
}

const Symbol* Image::find(const ptx::Module& module, const std::string& name) const {
  auto found = symbols_.find({&module, name});
  if (found == symbols_.end()) found = symbols_.find({nullptr, name});
  return found == symbols_.end() ? nullptr : &found->second;
}

const Symbol* Image::kernel_at(Address address) const {
  for (const auto& [name, symbol] : symbols_) {
    if (symbol.address == address && symbol.function != nullptr && symbol.function->is_kernel)
      return &symbol;
  }
  return nullptr;
}

const Program& Image::program(const Symbol& kernel) {
  std::unique_ptr<Program>& program = programs_[&kernel];
  if (!program) {
    auto fresh = std::make_unique<Program>();
    ProgramBuilder builder(*this, *fresh, *kernel.function);
    fresh->parameter_address = allocate(BufferKind::Internal, fresh->parameter_bytes).address;
    builder.decode(kernel);
    program = std::move(fresh);
  }
  return *program;
}

bool Image::has_program(const Program& program) const {
  return std::ranges::any_of(programs_,
                             [&](const auto& entry) { return entry.second.get() == &program; });
}

std::vector<const Symbol*> Image::functions_with_address_taken() const {
  std::vector<const Symbol*> functions;
  for (const ptx::Module* module : modules_) {
    for (const std::string& name : names_used_as_values(*module)) {
      const Symbol* symbol = find(*module, name);
      if (symbol != nullptr && symbol->function != nullptr && !symbol->function->is_kernel) {
        functions.push_back(symbol);
      }
    }
  }
  return functions;
}

}  // namespace cudalabs::sim
