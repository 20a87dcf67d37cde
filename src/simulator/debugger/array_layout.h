// Adds to an array of the trace what its declaration says: its name, its elements and its shape.
#pragma once

#include "debugger/variables/value_words.h"

namespace cudalabs::sim {

void describe_layout(Json& array, const ValueWords::ArrayFacts& facts);

}  // namespace cudalabs::sim
