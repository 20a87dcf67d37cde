// How code deep inside a CUDA call makes that call fail.
#pragma once

#include <driver_types.h>

namespace cudalabs::sim {

// api_call() and driver_call() catch it, and return the status.
struct Refusal {
  cudaError_t status;
};

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!condition) throw Refusal{otherwise};
}

// For an argument that must not be null.
template <typename T>
T& required(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

}  // namespace cudalabs::sim
