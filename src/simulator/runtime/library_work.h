// What the simulated libraries (cuBLAS and the like, in libraries/) ask of the runtime.
#pragma once

#include <functional>

#include "runtime/runtime.h"

namespace cudalabs::sim {

// Runs `body` as the library function `name`: under the lock, and recorded among the program's
// calls. The status is the library's own, so cudaGetLastError does not hear of it.
int enter_library(std::string_view name, const std::function<int(Runtime&)>& body);

struct LibraryWork {
  std::string name;
  std::vector<const void*> pointers;  // into the buffers that it will touch
  // Does the work, and fills in the Work's footprint and the record's bytes. It may run many times.
  std::function<void(Work&, LibraryCall&)> run;
  bool host_waits = false;
};

cudaError_t queue_library_work(Runtime& runtime, cudaStream_t handle, LibraryWork library_work);

}  // namespace cudalabs::sim
