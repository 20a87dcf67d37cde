// Graphs, made by capture and by hand.
#include <fcntl.h>
#include <unistd.h>

#include "case.h"

__global__ void fill(int* out, int value) { out[global_index()] = value; }
__global__ void add(const int* in, int* out) { out[global_index()] += in[global_index()]; }

struct Graph {
  Graph() { cudaGraphCreate(&handle, 0); }
  // Captures whatever `queue_work` queues.
  template <typename Function>
  Graph(cudaStream_t stream, Function queue_work) {
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    queue_work();
    cudaStreamEndCapture(stream, &handle);
  }
  ~Graph() {
    if (executable != nullptr) cudaGraphExecDestroy(executable);
    if (handle != nullptr) cudaGraphDestroy(handle);
  }
  operator cudaGraph_t() const { return handle; }

  void launch(cudaStream_t stream = nullptr) {
    if (executable == nullptr) cudaGraphInstantiate(&executable, handle, 0);
    REQUIRE(cudaGraphLaunch(executable, stream) == cudaSuccess);
  }

  cudaGraph_t handle = nullptr;
  cudaGraphExec_t executable = nullptr;
};

void order(cudaStream_t first, cudaStream_t second) {
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event);
  cudaEventDestroy(event);
}

struct AddNode {
  AddNode(const int* from, int* to) : in(from), out(to) {}
  const int* in;
  int* out;
  void* arguments[2] = {&in, &out};
  cudaKernelNodeParams parameters{reinterpret_cast<void*>(add), 1, 32, 0, arguments, nullptr};
};

cudaMemsetParams memset_of(int* values, unsigned value) { return {values, 0, value, 4, 32, 1}; }

CORRECT(captured_work_runs_at_each_launch) {
  const Stream stream, side;
  Array<int> left(32), right(32), sum(32, 0);
  int pageable[32] = {};
  Graph graph(stream, [&] {
    order(stream, side);
    fill<<<1, 32, 0, side>>>(left, 1);
    cudaMemcpyAsync(right, pageable, sizeof pageable, cudaMemcpyHostToDevice, stream);
    order(side, stream);
    add<<<1, 32, 0, stream>>>(left, sum);
    add<<<1, 32, 0, stream>>>(right, sum);
  });
  REQUIRE(sum.at(5) == 0);
  for (const int value : {10, 100}) {
    pageable[5] = value;
    graph.launch(stream);
    cudaStreamSynchronize(stream);
  }
  REQUIRE(sum.at(5) == 112);
}

CORRECT(launches_of_one_graph_take_turns) {
  const Stream first, second;
  Array<int> ones(32, 1), sum(32, 0);
  Graph graph(first, [&] { add<<<1, 32, 0, first>>>(ones, sum); });
  for (int i = 0; i < 1000; ++i) {
    graph.launch(i % 2 == 0 ? first : second);
  }
  REQUIRE(sum.at(0) == 1000);
}

CORRECT(every_kind_of_node) {
  Array<int> values(32), sum(32, 1);
  int* host = pinned<int>(32);
  cudaEvent_t finished = nullptr;
  cudaEventCreate(&finished);
  Graph graph, inner;
  cudaGraphNode_t set, child, empty, copy, function, record, unused;
  const AddNode kernel(values, sum);
  const cudaMemsetParams threes = memset_of(values, 3);
  const cudaHostNodeParams negate{[](void* cell) { *static_cast<int*>(cell) *= -1; }, host};
  cudaGraphAddKernelNode(&unused, inner, nullptr, 0, &kernel.parameters);
  cudaGraphAddMemsetNode(&set, graph, nullptr, 0, &threes);
  cudaGraphAddChildGraphNode(&child, graph, &set, 1, inner);
  cudaGraphAddEmptyNode(&empty, graph, &child, 1);
  cudaGraphAddMemcpyNode1D(&copy, graph, &empty, 1, host, sum, 128, cudaMemcpyDeviceToHost);
  cudaGraphAddHostNode(&function, graph, &copy, 1, &negate);
  cudaGraphAddEventRecordNode(&record, graph, &function, 1, finished);
  graph.launch();
  cudaEventSynchronize(finished);
  REQUIRE(host[0] == -4 && host[1] == 4);
  cudaEventDestroy(finished);
  cudaFreeHost(host);
}

void read_zeros(void* values) {
  const int file = open("/dev/zero", O_RDONLY);
  REQUIRE(read(file, values, 128) == 128);
  close(file);
}

CORRECT(host_node_reads_a_file_for_the_next_node) {
  const Stream stream;
  Array<int> values(32, 1);
  int* host = pinned<int>(32);
  Graph(stream, [&] {
    cudaLaunchHostFunc(stream, read_zeros, host);
    cudaMemcpyAsync(values, host, 128, cudaMemcpyHostToDevice, stream);
  }).launch(stream);
  REQUIRE(values.at(31) == 0);
  cudaFreeHost(host);
}

CORRECT(node_waits_for_an_event) {
  const Stream outside(cudaStreamNonBlocking), stream(cudaStreamNonBlocking);
  Array<int> values(32), sum(32, 0);
  cudaEvent_t filled = nullptr;
  cudaEventCreate(&filled);
  cudaDeviceSynchronize();
  Graph graph(stream, [&] {
    cudaStreamWaitEvent(stream, filled, cudaEventWaitExternal);
    add<<<1, 32, 0, stream>>>(values, sum);
  });
  fill<<<1, 32, 0, outside>>>(values, 6);
  cudaEventRecord(filled, outside);
  graph.launch(stream);
  cudaStreamSynchronize(stream);
  REQUIRE(sum.at(0) == 6);
  cudaEventDestroy(filled);
}

CORRECT(scratch_memory_of_a_graph) {
  const Stream stream;
  Array<int> sum(32, 0);
  const auto queue_work = [&] {
    int* scratch = nullptr;
    cudaMallocAsync(&scratch, 128, stream);
    fill<<<1, 32, 0, stream>>>(scratch, 2);
    add<<<1, 32, 0, stream>>>(scratch, sum);
    cudaFreeAsync(scratch, stream);
  };
  Graph graph(stream, queue_work);
  const Graph never_launched(stream, queue_work);
  graph.launch(stream);
  graph.launch(stream);
  REQUIRE(sum.at(0) == 4);
  graph.launch(stream);
  REQUIRE(sum.at(0) == 6);
}

CORRECT(update_leaves_queued_launches_alone) {
  const Stream stream;
  Array<int> values(32), sum(32, 0);
  const auto adding = [&](int value) {
    return Graph(stream, [&] {
      fill<<<1, 32, 0, stream>>>(values, value);
      add<<<1, 32, 0, stream>>>(values, sum);
    });
  };
  Graph graph = adding(1);
  graph.launch(stream);
  cudaGraphExecUpdateResultInfo result;
  REQUIRE(cudaGraphExecUpdate(graph.executable, adding(20), &result) == cudaSuccess);
  graph.launch(stream);
  REQUIRE(sum.at(0) == 21);
}

CASE(missing_edge, "missing-sync", "Nodes with no path between them") {
  Array<int> values(32, 0), sum(32, 0);
  Graph graph;
  cudaGraphNode_t node;
  const AddNode kernel(values, sum);
  const cudaMemsetParams threes = memset_of(values, 3);
  cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &threes);             // <- missing_edge
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel.parameters);  // <- missing_edge
  graph.launch();
}

CASE(joined_too_late, "missing-sync", "Nodes with no path between them") {
  const Stream stream, side;
  Array<int> values(32, 0), sum(32, 0);
  Graph(stream, [&] {
    order(stream, side);
    fill<<<1, 32, 0, side>>>(values, 1);     // <- joined_too_late
    add<<<1, 32, 0, stream>>>(values, sum);  // <- joined_too_late
    order(side, stream);
  }).launch(stream);
}

void print_first(void* values) {
  std::printf("%d\n", *static_cast<int*>(values));  // <- early_host
}

CASE(early_host, "missing-sync", "Nodes with no path between them") {
  Array<int> values(32, 0);
  int* host = pinned<int>(32);
  Graph graph;
  cudaGraphNode_t node;
  const cudaHostNodeParams print{print_first, host};
  const cudaMemcpyKind kind = cudaMemcpyDeviceToHost;
  cudaGraphAddHostNode(&node, graph, nullptr, 0, &print);                       // <- early_host
  cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, host, values, 128, kind);  // <- early_host
  graph.launch();
  cudaFreeHost(host);
}

CASE(early_free, "missing-sync", "which is freed in a graph") {
  const Stream stream, side;
  Graph(stream, [&] {
    int* scratch = nullptr;
    cudaMallocAsync(&scratch, 128, stream);
    order(stream, side);
    fill<<<1, 32, 0, side>>>(scratch, 1);  // <- early_free
    cudaFreeAsync(scratch, stream);        // <- early_free
    order(side, stream);
  }).launch(stream);
}

CASE(buffer_freed_before_the_launch, "use-after-free", "has been freed") {
  const Stream stream;
  int* values = nullptr;
  cudaMalloc(&values, 128);
  Graph graph(stream, [&] { fill<<<1, 32, 0, stream>>>(values, 1); });
  cudaFree(values);  // <- buffer_freed_before_the_launch
  graph.launch(stream);
}

CASE(result_read_too_early, "missing-sync", "without waiting for kernel fill") {
  const Stream stream;
  int* host = pinned<int>(32);
  Graph(stream, [&] { fill<<<1, 32, 0, stream>>>(host, 1); }).launch(stream);
  std::printf("%d\n", host[0]);  // <- result_read_too_early
  cudaFreeHost(host);
}

CASE(stream_forgotten, "bad-capture", "uses the default stream") {
  const Stream stream;
  Array<int> values(32);
  const Graph graph(stream, [&] {
    fill<<<1, 32>>>(values, 1);  // <- stream_forgotten
  });
}

CASE(wait_in_a_capture, "bad-capture", "cudaStreamSynchronize is given a stream that is being") {
  const Stream stream;
  const Graph graph(stream, [&] {
    cudaStreamSynchronize(stream);  // <- wait_in_a_capture
  });
}

CASE(fork_never_joined, "bad-capture", "stream 2 has been joined") {
  const Stream stream, side;
  Array<int> values(32);
  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);  // <- fork_never_joined
  order(stream, side);
  fill<<<1, 32, 0, side>>>(values, 1);
  cudaStreamEndCapture(stream, &graph);  // <- fork_never_joined
}
