// The Driver API's graphs, as far as capturing and launching them, by way of the runtime's
// functions.
#include "runtime/driver_call.h"

using namespace cudalabs::sim;

extern "C" {

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    return cudaStreamBeginCapture(stream, static_cast<cudaStreamCaptureMode>(mode));
  });
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* result) {
  return driver_call(__func__,
                     [&](Runtime& /*runtime*/) { return cudaStreamEndCapture(stream, result); });
}

CUresult cuGraphInstantiate(CUgraphExec* result, CUgraph graph, unsigned long long flags) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    return cudaGraphInstantiateWithFlags(result, graph, flags);
  });
}

CUresult cuGraphLaunch(CUgraphExec graph, CUstream stream) {
  return driver_call(__func__,
                     [&](Runtime& /*runtime*/) { return cudaGraphLaunch(graph, stream); });
}

CUresult cuGraphExecDestroy(CUgraphExec graph) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) { return cudaGraphExecDestroy(graph); });
}

CUresult cuGraphDestroy(CUgraph graph) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) { return cudaGraphDestroy(graph); });
}

}  // extern "C"
