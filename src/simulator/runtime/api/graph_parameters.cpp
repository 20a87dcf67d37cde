// Reading and changing the parameters of a graph's nodes.
#include "runtime/api/graph_arguments.h"
#include "runtime/kernel_work.h"

using namespace cudalabs::sim;

namespace {

Node& node_of_type(Runtime& runtime, cudaGraphNode_t handle, cudaGraphNodeType type) {
  Node& node = runtime.graphs.node(address_of(handle));
  require(node_type_of(node.work) == type);
  if (!node.work.details) throw Unsupported("the parameters of a library's node in a graph");
  return node;
}

template <typename T>
cudaError_t get_parameters(std::string_view name, cudaGraphNode_t node, cudaGraphNodeType type,
                           T NodeDetails::*member, T* result) {
  return api_call(name, [&](Runtime& runtime) {
    return give(result, *node_of_type(runtime, node, type).work.details.*member);
  });
}

cudaError_t set_parameters(std::string_view name, cudaGraphNode_t node, const WorkMaker& make) {
  return refusable_call(name, [&](Runtime& runtime) {
    replace_work(runtime, runtime.graphs.node(address_of(node)).work, make);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* result) {
  return get_parameters(__func__, node, cudaGraphNodeTypeKernel, &NodeDetails::kernel, result);
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* result) {
  return get_parameters(__func__, node, cudaGraphNodeTypeMemcpy, &NodeDetails::copy, result);
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* result) {
  return get_parameters(__func__, node, cudaGraphNodeTypeMemset, &NodeDetails::memset, result);
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* result) {
  return get_parameters(__func__, node, cudaGraphNodeTypeHost, &NodeDetails::host, result);
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* result) {
  return get_parameters(__func__, node, cudaGraphNodeTypeEventRecord, &NodeDetails::event, result);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* result) {
  return get_parameters(__func__, node, cudaGraphNodeTypeWaitEvent, &NodeDetails::event, result);
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* result) {
  return get_parameters(__func__, node, cudaGraphNodeTypeMemAlloc, &NodeDetails::allocation,
                        result);
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* result) {
  return api_call(__func__, [&](Runtime& runtime) {
    const Work& work = node_of_type(runtime, node, cudaGraphNodeTypeMemFree).work;
    return give(static_cast<void**>(result), pointer_to(work.lifetime.address));
  });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* result) {
  return api_call(__func__, [&](Runtime& runtime) {
    return give(result, pointer_to(node_of_type(runtime, node, cudaGraphNodeTypeGraph).child));
  });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* parameters) {
  return set_parameters(__func__, node, node_from(parameters));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms* parameters) {
  return set_parameters(__func__, node, node_from(parameters));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from,
                                           size_t bytes, cudaMemcpyKind kind) {
  return set_parameters(__func__, node, copy_node(to, from, bytes, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol,
                                                 const void* from, size_t bytes, size_t offset,
                                                 cudaMemcpyKind kind) {
  return set_parameters(__func__, node, to_symbol_node(symbol, from, bytes, offset, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to,
                                                   const void* symbol, size_t bytes, size_t offset,
                                                   cudaMemcpyKind kind) {
  return set_parameters(__func__, node, from_symbol_node(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
  return set_parameters(__func__, node, node_from(parameters));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
  return set_parameters(__func__, node, node_from(parameters));
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set_parameters(__func__, node, event_node(cudaGraphNodeTypeEventRecord, event));
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set_parameters(__func__, node, event_node(cudaGraphNodeTypeWaitEvent, event));
}

#if CUDART_VERSION >= 12020
cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  if (parameters == nullptr || parameters->type != cudaGraphNodeTypeGraph)
    return set_parameters(__func__, node, node_from(parameters));
  return refusable_call(__func__, [&](Runtime& runtime) {
    runtime.graphs.set_child(node_of_type(runtime, node, cudaGraphNodeTypeGraph),
                             address_of(parameters->graph.graph));
  });
}
#endif

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t handle, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue* value) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    Node& node = node_of_type(runtime, handle, cudaGraphNodeTypeKernel);
    require(value != nullptr);
    if (attribute == cudaLaunchAttributeClusterDimension)
      throw Unsupported("thread block clusters");
    if (attribute == cudaLaunchAttributeCooperative) {
      node.work = kernel_work(runtime, node.work.details->kernel, value->cooperative != 0,
                              node.work.queued_at);
    }
    node.hints[attribute] = *value;
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t handle, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue* result) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    Node& node = node_of_type(runtime, handle, cudaGraphNodeTypeKernel);
    required(result) = node.hints[attribute];
    if (attribute == cudaLaunchAttributeCooperative)
      result->cooperative = node.work.details->is_cooperative ? 1 : 0;
  });
}

}  // extern "C"
