/// @file
/// Works out what to link a program with, from the symbols that its objects need.
#pragma once

#include "grading/compile/workbench.h"

namespace cudalabs {

/// What gives the `objects` in `folder` the functions of cuBLAS and its kin, if they call any. It
/// must come before the simulator. The simulated libraries are built first, unless `prebuilt` is
/// set and they are as new as the simulator. A source file may be written in `folder`.
Arguments inputs_for_simulated_libraries(const Workbench& bench, const Arguments& objects,
                                         const fs::path& folder, bool prebuilt = false);

/// What puts the simulator under the `objects` in `folder`. A source file may be written there.
Arguments inputs_for_simulator(const Workbench& bench, const Arguments& objects,
                               const fs::path& folder);

/// NVIDIA's runtime, and those of its libraries that the `objects` in `folder` call.
Arguments inputs_for_gpu(const Workbench& bench, const Arguments& objects, const fs::path& folder);

}  // namespace cudalabs
