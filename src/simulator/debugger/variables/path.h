// The way from a variable to a value inside or behind it, as in `span.first` or `tile[y][x]`.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "debugger/variables/routine_map.h"

namespace cudalabs::sim {

struct Calculation;

struct Path {
  struct Hop {
    enum class Kind : std::uint8_t { Offset, Follow, Index };

    Kind kind = Kind::Offset;
    std::int64_t bytes = 0;  // the offset, or the size of an element
    std::shared_ptr<const Path> index = nullptr;
    std::uint64_t count = 0;  // what the index must stay below, unless it is 0
  };

  // Each of these goes on through a reference, as C++ does.
  [[nodiscard]] Path member(const SourceType::Member& member) const;
  [[nodiscard]] Path element(std::int64_t index) const;  // of an array or a pointer
  [[nodiscard]] Path element(const Path& index) const;

  // The members of a structure, or the first `most` elements of an array.
  [[nodiscard]] std::vector<Path> parts(std::size_t most) const;

  // The first `most` scalars that it is made of.
  [[nodiscard]] std::vector<Path> scalars(std::size_t most) const;

  std::string name;
  const SourceType* type = nullptr;
  const SourceVariable* variable = nullptr;
  const Scope* scope = nullptr;  // the variable's, if it is in a function
  std::vector<Hop> hops;
  int bits = 0;  // of a bit field
  int first_bit = 0;
  std::shared_ptr<const Calculation> calculation = nullptr;  // in place of a variable
};

Path path_to(const SourceVariable& variable, const Scope* scope = nullptr);

// The function's variables that can be named at the spot, outermost first. In a member function or
// a lambda, the members and captures are among them.
std::vector<Path> variables_at(const RoutineMap& map, const RoutineMap::Spot& spot);

// Those of them that a thread has to itself, and that the programmer declared.
std::vector<Path> own_variables_at(const RoutineMap& map, const RoutineMap::Spot& spot);

}  // namespace cudalabs::sim
