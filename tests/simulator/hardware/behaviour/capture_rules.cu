// What may be done while a stream is being captured, and what becomes of the capture?
#include <cuda_runtime.h>
#include <show_status.h>

#include <cstdio>
#include <thread>

__global__ void idle() {}

static void CUDART_CB ignore(cudaStream_t, cudaError_t, void*) {}

static cudaStream_t captured, other, apart;  // only `apart` is non-blocking
static cudaEvent_t event, old_event;
static int *device, *spare;
static int pageable;
static cudaGraphExec_t executable;

static void attempt(const char* name, cudaError_t (*call)(),
                    cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  cudaStreamCreate(&captured);
  cudaStreamCreate(&other);
  cudaStreamBeginCapture(captured, mode);
  idle<<<1, 1, 0, captured>>>();
  const cudaError_t status = call();
  cudaStreamCaptureStatus state = cudaStreamCaptureStatusNone;
  cudaStreamIsCapturing(captured, &state);
  cudaGraph_t graph = nullptr;
  const cudaError_t end = cudaStreamEndCapture(captured, &graph);
  size_t nodes = 0;
  if (graph != nullptr) {
    cudaGraphGetNodes(graph, nullptr, &nodes);
    cudaGraphDestroy(graph);
  }
  std::printf("%s: %s, state %d, end %s, %zu nodes\n", name, cudaGetErrorName(status), state,
              cudaGetErrorName(end), nodes);
  cudaStreamDestroy(captured);
  cudaStreamDestroy(other);
  cudaGetLastError();
}

static cudaError_t launch_in(cudaStream_t stream) {
  cudaGetLastError();
  idle<<<1, 1, 0, stream>>>();
  return cudaGetLastError();
}

static cudaError_t order(cudaStream_t first, cudaStream_t second) {
  cudaEventRecord(event, first);
  return cudaStreamWaitEvent(second, event);
}

static cudaError_t allocate_and_free() {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, 4);
  return status == cudaSuccess ? cudaFree(memory) : status;
}

static void waits() {
  attempt("wait_for_stream", [] { return cudaStreamSynchronize(captured); });
  attempt("query_stream", [] { return cudaStreamQuery(captured); });
  attempt("wait_for_device", [] { return cudaDeviceSynchronize(); });
  attempt(
      "wait_for_device_relaxed", [] { return cudaDeviceSynchronize(); },
      cudaStreamCaptureModeRelaxed);
  attempt("wait_for_other_stream", [] { return cudaStreamSynchronize(apart); });
  attempt("wait_for_default_stream", [] { return cudaStreamSynchronize(nullptr); });
  attempt("wait_for_old_event", [] { return cudaEventSynchronize(old_event); });
  attempt("wait_for_captured_event", [] {
    cudaEventRecord(event, captured);
    return cudaEventSynchronize(event);
  });
  show("query_captured_event_afterwards", cudaEventQuery(event));
  show("stream_waits_for_it_afterwards", cudaStreamWaitEvent(apart, event));
  attempt("launch_after_a_failure", [] {
    cudaStreamSynchronize(captured);
    return launch_in(captured);
  });
}

static void memory() {
  attempt("malloc", allocate_and_free);
  attempt("malloc_relaxed", allocate_and_free, cudaStreamCaptureModeRelaxed);
  attempt("free", [] { return cudaFree(spare); });
  attempt("free_async_of_plain_memory", [] { return cudaFreeAsync(device, captured); });
  attempt("blocking_copy", [] { return cudaMemcpy(device, &pageable, 4, cudaMemcpyDefault); });
  attempt("blocking_memset", [] { return cudaMemset(device, 0, 4); });
  attempt("pageable_download",
          [] { return cudaMemcpyAsync(&pageable, device, 4, cudaMemcpyDefault, captured); });
}

static void streams() {
  attempt("launch_in_default_stream", [] { return launch_in(nullptr); });
  attempt("launch_in_other_stream", [] { return launch_in(other); });
  attempt("callback", [] { return cudaStreamAddCallback(captured, ignore, nullptr, 0); });
  attempt("graph_launch", [] { return cudaGraphLaunch(executable, captured); });
  attempt("begin_again",
          [] { return cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal); });
  attempt("old_event", [] { return cudaStreamWaitEvent(captured, old_event); });
  attempt("old_event_external",
          [] { return cudaStreamWaitEvent(captured, old_event, cudaEventWaitExternal); });
  attempt("fork_without_work", [] { return order(captured, other); });
  attempt("fork_without_join", [] {
    order(captured, other);
    return launch_in(other);
  });
  attempt("fork_and_join", [] {
    order(captured, other);
    launch_in(other);
    return order(other, captured);
  });
  attempt("end_in_fork", [] {
    cudaGraph_t graph = nullptr;
    order(captured, other);
    return cudaStreamEndCapture(other, &graph);
  });
  attempt("merge", [] {
    cudaGraph_t graph = nullptr;
    cudaStreamBeginCapture(other, cudaStreamCaptureModeGlobal);
    const cudaError_t status = order(captured, other);
    show("end_of_second_capture", cudaStreamEndCapture(other, &graph));
    return status;
  });
  attempt("end_in_other_thread", [] {
    cudaError_t status = cudaSuccess;
    cudaGraph_t graph = nullptr;
    std::thread([&] { status = cudaStreamEndCapture(captured, &graph); }).join();
    return status;
  });
}

int main() {
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  cudaEventCreate(&old_event);
  cudaMalloc(&device, 4);
  cudaMalloc(&spare, 4);
  launch_in(apart);
  cudaEventRecord(old_event, apart);
  cudaDeviceSynchronize();
  cudaGraph_t graph = nullptr;
  show("begin_in_default_stream", cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  show("end_without_begin", cudaStreamEndCapture(apart, &graph));
  show("external_record_outside", cudaEventRecordWithFlags(event, apart, cudaEventRecordExternal));
  show("external_wait_outside", cudaStreamWaitEvent(apart, old_event, cudaEventWaitExternal));
  cudaStreamBeginCapture(apart, cudaStreamCaptureModeGlobal);
  launch_in(apart);
  show("default_stream_beside_non_blocking", launch_in(nullptr));
  show("its_end", cudaStreamEndCapture(apart, &graph));
  cudaGraphInstantiate(&executable, graph, 0);

  waits();
  memory();
  streams();
  cudaDeviceReset();
  return 0;
}
