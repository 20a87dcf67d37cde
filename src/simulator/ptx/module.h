// A PTX file as written: its variables, functions and instructions, with no meaning attached yet.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ptx/type.h"

namespace cudalabs::ptx {

// PTX's state spaces. Generic means that the address itself tells which space it is in.
enum class Space : std::uint8_t { Generic, Register, Global, Const, Shared, Local, Param };

struct Operand {
  enum class Form : std::uint8_t {
    Name,     // a register, variable, function or label, plus `value` bytes
    Integer,  // `value`
    Float32,  // `value` holds the bits
    Float64,  // `value` holds the bits
    Address,  // [name + value]; `name` may be empty, and a texture has `elements`
    Vector,   // {a, b}
    Pair,     // a|b
    List,     // (a, b), in a call
  };

  Form form = Form::Name;
  bool negated = false;  // !p, or -x in a fused multiply-add
  std::string name;
  std::uint64_t value = 0;
  std::vector<Operand> elements;
};

// A .loc directive. Code that was inlined also names the place of the call.
struct Location {
  static constexpr int kNone = -1;

  int file = 0;
  int line = 0;  // 0 where the optimiser merged several lines
  int column = 0;
  int inlined_at = kNone;  // an earlier entry of Function::locations
};

struct Instruction {
  std::string opcode;                  // "ld"
  std::vector<std::string> modifiers;  // "global", "f32"
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  int location = Location::kNone;
  bool location_is_approximate = false;
};

// A part of a variable's initial value that holds an address.
struct Relocation {
  std::uint64_t offset = 0;
  std::string symbol;
  std::uint64_t addend = 0;
  int first_byte = 0;  // packed structures spell an address out one byte at a time
  int bytes = 8;
};

struct Variable {
  std::string name;
  Space space = Space::Global;
  Type type = Type::B8;
  std::uint64_t bytes = 0;
  std::uint64_t alignment = 1;
  bool is_extern = false;
  bool is_visible = false;
  bool is_managed = false;
  std::vector<std::uint8_t> initial_bytes;  // zeros follow
  std::vector<Relocation> relocations;
};

// What only ptxas knows about a function. All but `frame_bytes` are for kernels.
struct Figures {
  std::uint32_t registers = 0;
  std::uint32_t frame_bytes = 0;  // what one call puts on a thread's stack
  std::uint32_t stack_bytes = 0;  // with the calls that it makes, unless they recurse
  std::uint64_t shared_bytes = 0;
  std::uint64_t constant_bytes = 0;
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool is_visible = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::uint64_t max_threads = 0;   // from __launch_bounds__; 0 if there are none
  std::optional<Figures> figures;  // if the PTX came with machine code

  // Names declared in an inner { } are made unique with a suffix, so a function has one scope.
  std::map<std::string, Type> registers;
  std::map<std::string, Type> register_families;  // "%r" stands for %r0, %r1, ...
  std::vector<Variable> variables;
  std::map<std::string, std::size_t> labels;  // to an index of `instructions`
  std::map<std::string, std::vector<std::string>> branch_tables;
  std::vector<Instruction> instructions;
  std::vector<Location> locations;
};

struct Module {
  int target = 0;         // 75 for sm_75
  bool is_debug = false;  // compiled with -G
  std::map<int, std::string> files;
  std::vector<Variable> variables;
  std::vector<Function> functions;              // definitions only
  std::map<std::string, std::string> sections;  // the text of each, such as ".debug_info", with -G
};

}  // namespace cudalabs::ptx
