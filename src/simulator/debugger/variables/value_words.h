// Writes values as a programmer would: a pointer is `array + index`.
#pragma once

#include <map>
#include <string>

#include "debugger/variables/value_reader.h"
#include "system/json.h"

namespace cudalabs::sim {

class ValueWords {
 public:
  // What the kernel calls a buffer, and what it takes it to hold.
  struct ArrayFacts {
    std::string name;
    const SourceType* type = nullptr;  // the variable's, or what the pointer to it points to
  };

  ValueWords(const Grid& grid, RoutineMaps& maps, ValueReader& reader);

  // `bits` is as in Values.
  std::string as_text(const SourceType& type, std::uint64_t bits, const Stop& stop);
  // Numbers and truth values stay what they are. The rest is text.
  Json as_json(const SourceType& type, std::uint64_t bits, const Stop& stop);

  const ArrayFacts& facts_about(const Buffer& buffer);

 private:
  std::string pointer_text(const SourceType& type, Address address, const Stop& stop);
  void learn_from_parameter(const Path& pointer, std::uint64_t offset);
  void learn_from_variable(const SourceVariable& variable, ValueReader& reader);

  const Grid& grid_;
  RoutineMaps& maps_;
  std::map<Address, ArrayFacts> arrays_;
};

// The place of a scalar in its variable, if no pointer or reference lies on the way.
std::optional<std::uint64_t> offset_in_variable(const Path& path);

}  // namespace cudalabs::sim
