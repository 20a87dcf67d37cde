// Gives each scalar whose address is never taken a register of its own, in place of its slot in
// local memory. The code then runs about as plain -G code does, and the checks see the same in it,
// but each variable still has one place.
#pragma once

#include "debugger/variables/debug_info.h"

namespace cudalabs::sim {

// Changes the function's instructions but not their number, and the homes of its variables.
void promote_scalars(ptx::Function& function, Scopes& scopes);

// Whether this is the name of a register that promote_scalars() made.
bool is_promoted(std::string_view name);

}  // namespace cudalabs::sim
