// Changing an executable graph. Launches that are already queued keep what they had.
#include "runtime/api/graph_arguments.h"

using namespace cudalabs::sim;

namespace {

PlannedNode* find_planned(Plan& plan, Address node) {
  for (PlannedNode& planned : plan) {
    if (planned.node == node) return &planned;
    if (PlannedNode* inner = find_planned(planned.child, node)) return inner;
  }
  return nullptr;
}

PlannedNode& planned_node(Runtime& runtime, cudaGraphExec_t graph, cudaGraphNode_t node) {
  return required(
      find_planned(runtime.graphs.executable(address_of(graph)).plan, address_of(node)));
}

PlannedNode& switchable_node(Runtime& runtime, cudaGraphExec_t graph, cudaGraphNode_t node) {
  PlannedNode& planned = planned_node(runtime, graph, node);
  const cudaGraphNodeType type = node_type_of(planned.work);
  require(type == cudaGraphNodeTypeKernel || type == cudaGraphNodeTypeMemcpy ||
          type == cudaGraphNodeTypeMemset);
  return planned;
}

cudaError_t update_node(std::string_view name, cudaGraphExec_t graph, cudaGraphNode_t node,
                        const WorkMaker& make) {
  return refusable_call(name, [&](Runtime& runtime) {
    replace_work(runtime, planned_node(runtime, graph, node).work, make);
  });
}

// Nodes are paired by their places in the plans.
cudaGraphExecUpdateResultInfo compare_plans(const Plan& old, const Plan& fresh) {
  if (old.size() != fresh.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  for (std::size_t i = 0; i < old.size(); ++i) {
    auto* const node = static_cast<cudaGraphNode_t>(pointer_to(fresh[i].node));
    if (old[i].dependencies != fresh[i].dependencies)
      return {cudaGraphExecUpdateErrorTopologyChanged, node};
    if (node_type_of(old[i].work) != node_type_of(fresh[i].work))
      return {cudaGraphExecUpdateErrorNodeTypeChanged, node};
    const cudaGraphExecUpdateResultInfo inner = compare_plans(old[i].child, fresh[i].child);
    if (inner.result != cudaGraphExecUpdateSuccess) return inner;
  }
  return {cudaGraphExecUpdateSuccess};
}

// The nodes keep their first handles, and stay enabled or not.
void take_work(Plan& plan, const Plan& fresh) {
  for (std::size_t i = 0; i < plan.size(); ++i) {
    plan[i].work = fresh[i].work;
    take_work(plan[i].child, fresh[i].child);
  }
}

cudaError_t update_child(std::string_view name, cudaGraphExec_t graph, cudaGraphNode_t node,
                         cudaGraph_t child) {
  return refusable_call(name, [&](Runtime& runtime) {
    PlannedNode& planned = planned_node(runtime, graph, node);
    const Plan fresh = runtime.graphs.plan_of(address_of(child));
    require(node_type_of(planned.work) == cudaGraphNodeTypeGraph &&
            compare_plans(planned.child, fresh).result == cudaGraphExecUpdateSuccess);
    take_work(planned.child, fresh);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* result) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    required(result) = {cudaGraphExecUpdateError};
    Plan& plan = runtime.graphs.executable(address_of(executable)).plan;
    const Plan fresh = runtime.graphs.plan_of(address_of(graph));
    *result = compare_plans(plan, fresh);
    require(result->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    take_work(plan, fresh);
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t graph, cudaGraphNode_t node,
                                    unsigned is_enabled) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    switchable_node(runtime, graph, node).is_enabled = is_enabled != 0;
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t graph, cudaGraphNode_t node, unsigned* result) {
  return api_call(__func__, [&](Runtime& runtime) {
    return give(result, switchable_node(runtime, graph, node).is_enabled);
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return update_node(__func__, graph, node, node_from(parameters));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* parameters) {
  return update_node(__func__, graph, node, node_from(parameters));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t graph, cudaGraphNode_t node,
                                               void* to, const void* from, size_t bytes,
                                               cudaMemcpyKind kind) {
  return update_node(__func__, graph, node, copy_node(to, from, bytes, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t graph, cudaGraphNode_t node,
                                                     const void* symbol, const void* from,
                                                     size_t bytes, size_t offset,
                                                     cudaMemcpyKind kind) {
  return update_node(__func__, graph, node, to_symbol_node(symbol, from, bytes, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t graph, cudaGraphNode_t node,
                                                       void* to, const void* symbol, size_t bytes,
                                                       size_t offset, cudaMemcpyKind kind) {
  return update_node(__func__, graph, node, from_symbol_node(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
  return update_node(__func__, graph, node, node_from(parameters));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
  return update_node(__func__, graph, node, node_from(parameters));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t graph, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return update_node(__func__, graph, node, event_node(cudaGraphNodeTypeEventRecord, event));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t graph, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return update_node(__func__, graph, node, event_node(cudaGraphNodeTypeWaitEvent, event));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return update_child(__func__, graph, node, child);
}

#if CUDART_VERSION >= 12020
cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  if (parameters != nullptr && parameters->type == cudaGraphNodeTypeGraph)
    return update_child(__func__, graph, node, parameters->graph.graph);
  return update_node(__func__, graph, node, node_from(parameters));
}
#endif

}  // extern "C"
