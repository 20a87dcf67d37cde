// Allocating and freeing: at once, in the order of a stream, or in a graph.
#pragma once

#include "checks/host_checks.h"
#include "runtime/runtime.h"

namespace cudalabs::sim {

std::size_t free_device_bytes(Runtime& runtime);

// Throws Refusal if there is no room.
Buffer& allocate_buffer(Runtime& runtime, std::size_t bytes, BufferKind kind);
cudaError_t free_buffer(Runtime& runtime, Address address, FreeCall call, const CallStack& stack);

// Notes that the program has asked for the free, which may have yet to run.
void note_free_call(Runtime& runtime, Address address);

// cudaMallocAsync and cudaFreeAsync.
Address allocate_in_stream(Runtime& runtime, Stream& stream, Address pool, std::size_t bytes);
void free_in_stream(Runtime& runtime, Stream& stream, Address address);

// A graph's nodes. The address is chosen here, and is the same at every launch.
Work graph_allocation_work(Runtime& runtime, const cudaMemAllocNodeParams& parameters);
Work graph_free_work(Runtime& runtime, Address address);

// To be called as a graph's launch queues `work`, whatever kind it is.
void prepare_graph_memory(Runtime& runtime, const Work& work);

}  // namespace cudalabs::sim
