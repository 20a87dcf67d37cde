// Adding nodes to a graph by hand.
#include "runtime/allocations.h"
#include "runtime/api/graph_arguments.h"

using namespace cudalabs::sim;

namespace {

// The arguments that all these functions start with.
struct NewNode {
  cudaGraphNode_t* result;
  cudaGraph_t graph;
  const cudaGraphNode_t* dependencies;
  size_t count;
};

Address add_to_graph(Runtime& runtime, NewNode node, Work work) {
  require(node.result != nullptr);
  const Address handle = runtime.graphs.add_node(
      address_of(node.graph), nodes_in(node.dependencies, node.count), std::move(work));
  give(node.result, pointer_to(handle));
  return handle;
}

cudaError_t add_node(std::string_view name, NewNode node, const WorkMaker& make) {
  return refusable_call(name,
                        [&](Runtime& runtime) { add_to_graph(runtime, node, make(runtime)); });
}

cudaError_t add_child_node(std::string_view name, NewNode node, cudaGraph_t child) {
  return refusable_call(name, [&](Runtime& runtime) {
    require(child != node.graph);
    const Address handle = add_to_graph(runtime, node, marker_work(cudaGraphNodeTypeGraph));
    try {
      runtime.graphs.set_child(runtime.graphs.node(handle), address_of(child));
    } catch (const Refusal&) {
      runtime.graphs.destroy_node(handle);
      throw;
    }
  });
}

#if CUDART_VERSION >= 12020
cudaError_t add_any_node(std::string_view name, NewNode node, cudaGraphNodeParams* parameters) {
  if (parameters != nullptr && parameters->type == cudaGraphNodeTypeGraph)
    return add_child_node(name, node, parameters->graph.graph);
  return add_node(name, node, node_from(parameters));
}
#endif

}  // namespace

extern "C" {

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* result, cudaGraph_t graph,
                                   const cudaGraphNode_t* dependencies, size_t count,
                                   const cudaKernelNodeParams* parameters) {
  return add_node(__func__, {result, graph, dependencies, count}, node_from(parameters));
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* result, cudaGraph_t graph,
                                   const cudaGraphNode_t* dependencies, size_t count,
                                   const cudaMemcpy3DParms* parameters) {
  return add_node(__func__, {result, graph, dependencies, count}, node_from(parameters));
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* result, cudaGraph_t graph,
                                     const cudaGraphNode_t* dependencies, size_t count, void* to,
                                     const void* from, size_t bytes, cudaMemcpyKind kind) {
  return add_node(__func__, {result, graph, dependencies, count}, copy_node(to, from, bytes, kind));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* result, cudaGraph_t graph,
                                           const cudaGraphNode_t* dependencies, size_t count,
                                           const void* symbol, const void* from, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind) {
  return add_node(__func__, {result, graph, dependencies, count},
                  to_symbol_node(symbol, from, bytes, offset, kind));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* result, cudaGraph_t graph,
                                             const cudaGraphNode_t* dependencies, size_t count,
                                             void* to, const void* symbol, size_t bytes,
                                             size_t offset, cudaMemcpyKind kind) {
  return add_node(__func__, {result, graph, dependencies, count},
                  from_symbol_node(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* result, cudaGraph_t graph,
                                   const cudaGraphNode_t* dependencies, size_t count,
                                   const cudaMemsetParams* parameters) {
  return add_node(__func__, {result, graph, dependencies, count}, node_from(parameters));
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* result, cudaGraph_t graph,
                                 const cudaGraphNode_t* dependencies, size_t count,
                                 const cudaHostNodeParams* parameters) {
  return add_node(__func__, {result, graph, dependencies, count}, node_from(parameters));
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* result, cudaGraph_t graph,
                                        const cudaGraphNode_t* dependencies, size_t count,
                                        cudaEvent_t event) {
  return add_node(__func__, {result, graph, dependencies, count},
                  event_node(cudaGraphNodeTypeEventRecord, event));
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* result, cudaGraph_t graph,
                                      const cudaGraphNode_t* dependencies, size_t count,
                                      cudaEvent_t event) {
  return add_node(__func__, {result, graph, dependencies, count},
                  event_node(cudaGraphNodeTypeWaitEvent, event));
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* result, cudaGraph_t graph,
                                  const cudaGraphNode_t* dependencies, size_t count) {
  return add_node(__func__, {result, graph, dependencies, count},
                  [](Runtime& /*runtime*/) { return marker_work(cudaGraphNodeTypeEmpty); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* result, cudaGraph_t graph,
                                       const cudaGraphNode_t* dependencies, size_t count,
                                       cudaGraph_t child) {
  return add_child_node(__func__, {result, graph, dependencies, count}, child);
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* result, cudaGraph_t graph,
                                     const cudaGraphNode_t* dependencies, size_t count,
                                     cudaMemAllocNodeParams* parameters) {
  return add_node(__func__, {result, graph, dependencies, count}, [&](Runtime& runtime) {
    Work work = graph_allocation_work(runtime, required(parameters));
    parameters->dptr = pointer_to(work.lifetime.address);
    return work;
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* result, cudaGraph_t graph,
                                    const cudaGraphNode_t* dependencies, size_t count,
                                    void* pointer) {
  return add_node(__func__, {result, graph, dependencies, count},
                  [&](Runtime& runtime) { return graph_free_work(runtime, address_of(pointer)); });
}

// An edge's data can only let a kernel start early, which no correct program can tell.
#if CUDART_VERSION >= 13000
cudaError_t cudaGraphAddNode(cudaGraphNode_t* result, cudaGraph_t graph,
                             const cudaGraphNode_t* dependencies,
                             const cudaGraphEdgeData* /*edges*/, size_t count,
                             cudaGraphNodeParams* parameters) {
  return add_any_node(__func__, {result, graph, dependencies, count}, parameters);
}
#elif CUDART_VERSION >= 12020
cudaError_t cudaGraphAddNode(cudaGraphNode_t* result, cudaGraph_t graph,
                             const cudaGraphNode_t* dependencies, size_t count,
                             cudaGraphNodeParams* parameters) {
  return add_any_node(__func__, {result, graph, dependencies, count}, parameters);
}
#endif

}  // extern "C"
