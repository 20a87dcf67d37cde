// Reads the DWARF tables that nvcc -G writes into PTX. Libraries for DWARF want an ELF file, but
// here the tables are text, and their addresses are the names of labels and variables.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "ptx/module.h"

namespace cudalabs::sim::dwarf {

// The numbers are those of the DWARF standard.
enum class Tag : std::uint16_t {
  Array = 0x01,
  Class = 0x02,
  Enumeration = 0x04,
  Parameter = 0x05,
  Block = 0x0b,
  Member = 0x0d,
  Pointer = 0x0f,
  Reference = 0x10,
  Unit = 0x11,
  Structure = 0x13,
  Typedef = 0x16,
  Union = 0x17,
  Inheritance = 0x1c,
  InlinedCall = 0x1d,
  Subrange = 0x21,
  Base = 0x24,
  Const = 0x26,
  Enumerator = 0x28,
  Function = 0x2e,
  Variable = 0x34,
  Volatile = 0x35,
  Restrict = 0x37,
  Namespace = 0x39,
  RvalueReference = 0x42,
};

enum class Attribute : std::uint16_t {
  Location = 0x02,
  Name = 0x03,
  Bytes = 0x0b,
  BitOffset = 0x0c,
  Bits = 0x0d,
  LowAddress = 0x11,
  HighAddress = 0x12,
  Constant = 0x1c,
  UpperBound = 0x2f,
  Origin = 0x31,
  Count = 0x37,
  MemberLocation = 0x38,
  File = 0x3a,
  Line = 0x3b,
  Encoding = 0x3e,
  Specification = 0x47,
  Type = 0x49,
  CallFile = 0x58,
  CallLine = 0x59,
};

// An expression is read only if it has the form "symbol + number", with either part left out.
struct Value {
  std::uint64_t number = 0;  // or the place of another entry
  std::string text;          // a string, a label or a symbol
  bool is_expression = false;
};

struct Entry {
  [[nodiscard]] const Value* find(Attribute attribute) const;
  // These two give 0 and "" for an attribute that is not there.
  [[nodiscard]] std::uint64_t number(Attribute attribute) const;
  [[nodiscard]] std::string text(Attribute attribute) const;

  Tag tag{};
  std::map<Attribute, Value> attributes;
  std::vector<const Entry*> children;
};

// By their places in .debug_info, which is how they refer to each other.
using Entries = std::map<std::uint64_t, Entry>;

// Throws ptx::Error if the tables are damaged.
Entries read_entries(const ptx::Module& module);

}  // namespace cudalabs::sim::dwarf
