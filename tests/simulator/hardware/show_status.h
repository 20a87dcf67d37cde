// For the programs in behaviour/.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>

// Prints a status, and clears it so that the next line starts afresh.
inline void show(const char* name, cudaError_t status) {
  std::printf("%s: %s\n", name, cudaGetErrorName(status));
  cudaGetLastError();
}
