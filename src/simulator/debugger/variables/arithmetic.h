// Integer arithmetic for `--print`, as in `a[row * n + k]`. It has C++'s types and wraps as the GPU
// does, since an index that overflows may be the very mistake that is being looked for.
#pragma once

#include <optional>
#include <string_view>

#include "debugger/variables/path.h"

namespace cudalabs::sim {

struct Calculation {
  std::string symbol;          // empty for a literal
  std::vector<Path> operands;  // two, or none for a literal
  std::uint64_t literal = 0;
};

Path path_to_literal(std::int64_t number);

// Both operands must be integers.
Path path_to_result(const Path& left, std::string_view symbol, const Path& right);

// The operands and the result are extended to 64 bits. There is no result where C++ gives none,
// as for a division by zero.
std::optional<std::uint64_t> calculate(const Path& result, std::uint64_t left, std::uint64_t right);

}  // namespace cudalabs::sim
