// Making executable graphs, and launching them.
#include "runtime/graph_launch.h"

using namespace cudalabs::sim;

namespace {

cudaError_t instantiate(std::string_view name, cudaGraphExec_t* result, cudaGraph_t graph,
                        std::uint64_t flags) {
  constexpr std::uint64_t kKnownFlags =
      cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUpload |
      cudaGraphInstantiateFlagDeviceLaunch | cudaGraphInstantiateFlagUseNodePriority;
  return api_call(name, [&](Runtime& runtime) {
    require(result != nullptr && (flags & ~kKnownFlags) == 0);
    return give(result, pointer_to(runtime.graphs.instantiate(address_of(graph), flags)));
  });
}

}  // namespace

extern "C" {

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* result, cudaGraph_t graph,
                                 unsigned long long flags) {
  return instantiate(__func__, result, graph, flags);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* result, cudaGraph_t graph,
                                          unsigned long long flags) {
  return instantiate(__func__, result, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* result, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  if (parameters == nullptr) return instantiate(__func__, nullptr, graph, 0);
  const cudaError_t status = instantiate(__func__, result, graph, parameters->flags);
  parameters->errNode_out = nullptr;
  parameters->result_out =
      status == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
  return status;
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t graph, unsigned long long* result) {
  return api_call(__func__, [&](Runtime& runtime) {
    const std::uint64_t flags = runtime.graphs.executable(address_of(graph)).flags;
    return give(result, flags & ~std::uint64_t{cudaGraphInstantiateFlagUpload});
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) {
  return refusable_call(
      __func__, [&](Runtime& runtime) { runtime.graphs.destroy_executable(address_of(graph)); });
}

// It only saves the first launch some time.
cudaError_t cudaGraphUpload(cudaGraphExec_t graph, cudaStream_t stream) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    runtime.graphs.executable(address_of(graph));
    runtime.stream(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream_handle) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    ExecutableGraph& graph = runtime.graphs.executable(address_of(handle));
    Stream& stream = runtime.stream(stream_handle);
    if (runtime.captures.takes_work_of(stream)) {
      runtime.captures.spoil(*runtime.captures.find(stream), cudaErrorStreamCaptureUnsupported,
                             "cannot be captured", "Use cudaGraphAddChildGraphNode.");
    }
    launch_graph(runtime, graph, stream);
  });
}

}  // extern "C"
