// Reads what `--print` is given.
#pragma once

#include <stdexcept>
#include <string>

#include "debugger/variables/path.h"

namespace cudalabs::sim {

// Says why an expression has no meaning at a spot.
struct BadExpression : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Takes names, `.`, `->`, `[]`, `*`, and arithmetic on integers.
Path parse_expression(const std::string& expression, const RoutineMap& map,
                      const RoutineMap::Spot& spot);

}  // namespace cudalabs::sim
