// The types of a program's variables, as far as showing their values needs them.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "debugger/variables/dwarf.h"

namespace cudalabs::sim {

struct SourceType {
  // clang-format off
  enum class Kind : std::uint8_t {
    Unknown, Signed, Unsigned, Boolean, Float, Half, Bfloat, Pointer,
    Reference, Array, Structure,
  };
  // clang-format on

  struct Member {
    std::string name;  // empty for a base class or an anonymous union
    const SourceType* type = nullptr;
    std::uint64_t offset = 0;
    int bits = 0;  // of a bit field
    int first_bit = 0;
  };

  [[nodiscard]] bool is_scalar() const { return kind != Kind::Unknown && kind < Kind::Reference; }
  [[nodiscard]] bool is_integer() const { return kind >= Kind::Signed && kind <= Kind::Boolean; }
  [[nodiscard]] std::uint64_t size() const {
    return kind == Kind::Array ? count * target->size() : bytes;
  }
  // With those of base classes and anonymous unions in place of these.
  [[nodiscard]] std::vector<Member> named_members() const;

  Kind kind = Kind::Unknown;
  std::string name = "void";
  std::uint64_t bytes = 0;
  const SourceType* target = nullptr;  // what it points to, or is an array of
  std::uint64_t count = 0;             // of an array; 0 for `extern __shared__ T name[]`
  std::vector<Member> members;
  std::map<std::int64_t, std::string> enumerators;
};

// Owns a module's types, and makes each when it is first asked for.
class SourceTypes {
 public:
  // The type that the entry's attribute names, without its typedefs and qualifiers.
  const SourceType* type_of(const dwarf::Entry& entry, const dwarf::Entries& entries);

 private:
  void make_array(SourceType& type, const dwarf::Entry& entry, const dwarf::Entries& entries);
  void make_structure(SourceType& type, const dwarf::Entry& entry, const dwarf::Entries& entries);

  SourceType unknown_;
  std::map<std::uint64_t, SourceType> by_place_;
  std::deque<SourceType> rows_;  // of arrays with several dimensions
};

}  // namespace cudalabs::sim
