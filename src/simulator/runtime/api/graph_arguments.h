// Turns the arguments of the graph functions into the simulator's own terms. All throw Refusal.
#pragma once

#include "runtime/node_details.h"
#include "runtime/runtime.h"

namespace cudalabs::sim {

using WorkMaker = std::function<Work(Runtime&)>;

std::vector<Address> nodes_in(const cudaGraphNode_t* nodes, std::size_t count);

// The work of a node, from the parameters that add it or set it.
WorkMaker node_from(const cudaKernelNodeParams* parameters);
WorkMaker node_from(const cudaMemcpy3DParms* parameters);
WorkMaker node_from(const cudaMemsetParams* parameters);
WorkMaker node_from(const cudaHostNodeParams* parameters);
WorkMaker event_node(cudaGraphNodeType type, cudaEvent_t event);
WorkMaker copy_node(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);
WorkMaker to_symbol_node(const void* symbol, const void* from, std::size_t bytes,
                         std::size_t offset, cudaMemcpyKind kind);
WorkMaker from_symbol_node(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                           cudaMemcpyKind kind);
#if CUDART_VERSION >= 12020
// For any type but a child graph. It fills in the address of an allocation.
WorkMaker node_from(cudaGraphNodeParams* parameters);
#endif

// Gives a node new parameters of the same type. A cooperative kernel stays one.
void replace_work(Runtime& runtime, Work& work, const WorkMaker& make);

}  // namespace cudalabs::sim
