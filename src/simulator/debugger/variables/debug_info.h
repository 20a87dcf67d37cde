// A module's variables: their scopes, their types, and where their values are.
//
// Plain nvcc -G keeps variables in registers, and its tables then lose some of them and some of
// their assignments. So the tool compiles with every variable in memory, where it has one place
// for good. Any that is not there is said to have no value, since it might be a stale one.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "debugger/variables/source_type.h"

namespace cudalabs::sim {

struct SourceVariable {
  enum class Home : std::uint8_t {
    Nowhere,
    Local,     // at `number` in the function's local memory
    Register,  // named `symbol`; see promotion.h
    Symbol,    // a shared, global or constant variable, or a kernel's parameter
    Constant,  // `number` is the value
    BuiltIn,   // threadIdx and its like
  };

  std::string name;
  const SourceType* type = nullptr;
  int file = 0;
  int line = 0;
  bool is_parameter = false;
  Home home = Home::Nowhere;
  std::string symbol;
  std::uint64_t number = 0;
};

// A function, a call that was inlined into it, or a pair of braces in either.
struct Scope {
  static constexpr int kNone = -1;

  int parent = kNone;
  int function = 0;       // the scope of the function or inlined call that this is, or is in
  std::size_t first = 0;  // instruction
  std::size_t end = 0;
  std::string name;   // of a function
  int call_file = 0;  // of an inlined call
  int call_line = 0;
  std::vector<SourceVariable> variables;
};

// The function's own scope is the first, and each comes after its parent.
using Scopes = std::vector<Scope>;

class DebugInfo {
 public:
  // Throws ptx::Error if the module's tables are damaged.
  explicit DebugInfo(const ptx::Module& module);

  std::map<const ptx::Function*, Scopes> functions;
  std::vector<SourceVariable> globals;

 private:
  // An entry's own attribute, or else that of the entry which it is an instance of.
  [[nodiscard]] const dwarf::Entry& holder_of(const dwarf::Entry& entry,
                                              dwarf::Attribute attribute) const;
  SourceVariable read_variable(const dwarf::Entry& entry);
  void read_scope(const dwarf::Entry& entry, const ptx::Function& function, int parent);

  dwarf::Entries entries_;
  SourceTypes types_;
};

}  // namespace cudalabs::sim
