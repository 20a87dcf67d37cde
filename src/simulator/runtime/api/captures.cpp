// Beginning, ending and asking about the capture of a stream.
#include "runtime/api/graph_arguments.h"

using namespace cudalabs::sim;

namespace {

// Where the answers go. All but the first may be null.
struct CaptureQuestion {
  cudaStreamCaptureStatus* status;
  unsigned long long* id = nullptr;
  cudaGraph_t* graph = nullptr;
  const cudaGraphNode_t** dependencies = nullptr;
  size_t* count = nullptr;
};

cudaError_t describe_capture(std::string_view name, cudaStream_t handle, CaptureQuestion question) {
  return refusable_call(name, [&](Runtime& runtime) {
    const Stream& stream = runtime.stream(handle);
    require(runtime.captures.blocker_of(stream) == nullptr, cudaErrorStreamCaptureImplicit);
    required(question.status) = cudaStreamCaptureStatusNone;
    Capture* capture = runtime.captures.find(stream);
    if (capture == nullptr) return;
    *question.status =
        capture->is_spoiled ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
    capture->tips_shown.clear();
    for (const Address tip : capture->tips.at(stream.id)) {
      capture->tips_shown.push_back(static_cast<cudaGraphNode_t>(pointer_to(tip)));
    }
    give(question.id, capture->id);
    give(question.graph, pointer_to(capture->graph));
    give(question.dependencies, capture->tips_shown.data());
    give(question.count, capture->tips_shown.size());
  });
}

std::vector<Address> nodes_of_graph(Runtime& runtime, Address graph, const cudaGraphNode_t* nodes,
                                    size_t count) {
  const std::set<Address>& members = runtime.graphs.graph(graph).nodes;
  std::vector<Address> handles = nodes_in(nodes, count);
  require(std::ranges::all_of(handles, [&](Address node) { return members.contains(node); }));
  return handles;
}

cudaError_t set_tips(std::string_view name, cudaStream_t handle, const cudaGraphNode_t* nodes,
                     size_t count, unsigned flags) {
  return refusable_call(name, [&](Runtime& runtime) {
    const Stream& stream = runtime.stream(handle);
    require(flags <= cudaStreamSetCaptureDependencies);
    require(runtime.captures.takes_work_of(stream), cudaErrorIllegalState);
    Capture& capture = *runtime.captures.find(stream);
    const std::vector<Address> given = nodes_of_graph(runtime, capture.graph, nodes, count);
    if (flags == cudaStreamSetCaptureDependencies) capture.tips.at(stream.id).clear();
    capture.add_tips(stream, given);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return refusable_call(
      __func__, [&](Runtime& runtime) { runtime.captures.begin(runtime.stream(stream), mode); });
}

#if CUDART_VERSION >= 12030
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t handle, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* /*edges*/, size_t count,
                                          cudaStreamCaptureMode mode) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    const Stream& stream = runtime.stream(handle);
    const std::vector<Address> tips =
        nodes_of_graph(runtime, address_of(graph), dependencies, count);
    runtime.captures.begin(stream, mode, address_of(graph)).add_tips(stream, tips);
  });
}
#endif

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* result) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    give(result, nullptr);
    give(result, pointer_to(runtime.captures.end(runtime.stream(stream))));
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    require(required(mode) <= cudaStreamCaptureModeRelaxed);
    std::swap(*mode, runtime.thread().capture_mode);
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* result) {
  return describe_capture(__func__, stream, {result});
}

#if CUDART_VERSION >= 13000
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** dependencies,
                                     const cudaGraphEdgeData** edges, size_t* count) {
  give(edges, nullptr);  // which stands for edges of the default kind
  return describe_capture(__func__, stream, {status, id, graph, dependencies, count});
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                const cudaGraphEdgeData* /*edges*/, size_t count,
                                                unsigned flags) {
  return set_tips(__func__, stream, dependencies, count, flags);
}
#else
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** dependencies, size_t* count) {
  return describe_capture(__func__, stream, {status, id, graph, dependencies, count});
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                size_t count, unsigned flags) {
  return set_tips(__func__, stream, dependencies, count, flags);
}
#endif

}  // extern "C"
