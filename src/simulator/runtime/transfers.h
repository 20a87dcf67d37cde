// Copies and memsets of every shape.
#pragma once

#include "runtime/runtime.h"

namespace cudalabs::sim {

// Rows of bytes, in one or more slices.
struct Extent {
  std::size_t width = 0;
  std::size_t height = 1;
  std::size_t depth = 1;
};

struct Rows {
  const void* start = nullptr;
  std::size_t pitch = 0;
  std::size_t slice_pitch = 0;
};

// What a memset repeats: the lowest `bytes` bytes of `value`.
struct Filler {
  std::uint32_t value = 0;
  std::size_t bytes = 1;
};

// How a call hands its work over.
struct Submission {
  cudaStream_t stream = nullptr;
  bool is_async = false;
};

Rows rows_of(const cudaPitchedPtr& memory, cudaPos from = {});
Extent extent_of(cudaExtent extent);

// The work of a graph's node, or of a kernel's call. These throw Refusal for bad arguments.
Work copy_work(Runtime& runtime, const cudaMemcpy3DParms& parameters);
Work fill_work(Runtime& runtime, const cudaMemsetParams& parameters);
cudaMemcpy3DParms linear_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);

// The __device__ or __constant__ variable that the host names. Throws Refusal.
const Buffer& variable_named(Runtime& runtime, const void* symbol);

cudaError_t copy(Runtime& runtime, Rows to, Rows from, Extent extent, cudaMemcpyKind kind,
                 Submission how);
cudaError_t fill(Runtime& runtime, Rows to, Filler filler, Extent extent, Submission how);

}  // namespace cudalabs::sim
