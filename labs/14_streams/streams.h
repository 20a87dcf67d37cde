/// @file
/// Lab 14: copy one part of an array while the GPU computes on another.
///
/// The arrays hold temperatures. The given kernel lets each of them cool for a number of `steps`.
/// Every function here throws course::Failure if a CUDA call fails. Only a call that frees or
/// destroys something may fail in silence.
#pragma once

#include <cuda_runtime_api.h>

/// The temperature towards which everything cools.
inline constexpr float kRoomTemperature = 20.0F;

/// The share of its difference from the room that a temperature loses in one step.
inline constexpr float kCoolingRate = 0.001F;

/// An array, or a part of one, on its way through the GPU.
struct Batch {
  const float* input;  ///< In host memory.
  float* on_device;    ///< Room for the elements in device memory.
  float* output;       ///< In host memory.
  int n;               ///< The number of elements in each of the three.
  int steps;           ///< For the kernel.
};

/// A stream for each stage.
struct Streams {
  cudaStream_t upload;    ///< For copies to the device.
  cudaStream_t compute;   ///< For kernels.
  cudaStream_t download;  ///< For copies to the host.
};

/// An event for the end of each stage.
struct Events {
  cudaEvent_t uploaded;    ///< The input is on the device.
  cudaEvent_t computed;    ///< The kernel has finished.
  cudaEvent_t downloaded;  ///< The output is on the host.
};

/// Allocates `n` floats of pinned host memory. `n` is at least 1.
float* allocate_pinned(int n);

/// Frees what allocate_pinned() gave.
void free_pinned(float* memory);

/// Queues the upload, the kernel and the download of `chunk`, each in its own stream and each
/// followed by its event. Each stage waits for the one before, but the host waits for nothing.
/// `chunk.n` is at least 1. The calls are made inside an NVTX range, which may have any name.
void queue_chunk(const Batch& chunk, const Streams& streams, const Events& events);

/// Cools all of `whole`, in chunks of `chunk_size` elements; the last may be shorter. With pinned
/// memory, a chunk's copies can overlap its neighbours' kernels. When this returns, the output is
/// complete and the streams and events that it made are destroyed. `whole.n` may be 0.
void cool_in_chunks(const Batch& whole, int chunk_size);
