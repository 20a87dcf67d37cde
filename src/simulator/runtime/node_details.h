// What a graph tells the program about a node. Only the members of the node's type are set.
#pragma once

#include <cuda_runtime_api.h>

#include "runtime/work.h"

namespace cudalabs::sim {

class Runtime;

struct NodeDetails {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  cudaKernelNodeParams kernel{};  // its `kernelParams` are `argument_addresses`
  std::vector<std::byte> arguments;
  std::vector<void*> argument_addresses;
  bool is_cooperative = false;
  cudaMemcpy3DParms copy{};
  cudaMemsetParams memset{};
  cudaHostNodeParams host{};
  cudaEvent_t event = nullptr;
  cudaMemAllocNodeParams allocation{};
};

inline NodeDetails& add_details(Work& work, cudaGraphNodeType type) {
  const auto details = std::make_shared<NodeDetails>();
  details->type = type;
  work.details = details;
  return *details;
}

// Work with no details is a library's, which a GPU does with kernels.
inline cudaGraphNodeType node_type_of(const Work& work) {
  return work.details ? work.details->type : cudaGraphNodeTypeKernel;
}

// For the nodes that only order others.
Work marker_work(cudaGraphNodeType type, cudaEvent_t event = nullptr);

Work host_function_work(Runtime& runtime, const cudaHostNodeParams& parameters);

}  // namespace cudalabs::sim
