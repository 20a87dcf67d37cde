// What do graphs say about themselves, and which changes do they refuse?
#include <cuda_runtime.h>
#include <show_status.h>

#include <cstdio>

__global__ void store(int* cell, int value) { *cell = value; }
__global__ void store_twice(int* cell, int value) { *cell = 2 * value; }

static int* cell;
static int value = 1;
static void* arguments[] = {&cell, &value};

static cudaKernelNodeParams launch_of(void (*kernel)(int*, int), unsigned threads = 1) {
  return {reinterpret_cast<void*>(kernel), dim3(1), dim3(threads), 0, arguments, nullptr};
}

static cudaError_t add_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
#if CUDART_VERSION >= 13000
  return cudaGraphAddDependencies(graph, &from, &to, nullptr, 1);
#else
  return cudaGraphAddDependencies(graph, &from, &to, 1);
#endif
}

static void show_shape(const char* name, cudaGraph_t graph) {
  size_t nodes = 0, roots = 0, edges = 0;
  cudaGraphGetNodes(graph, nullptr, &nodes);
  cudaGraphGetRootNodes(graph, nullptr, &roots);
#if CUDART_VERSION >= 13000
  cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
#else
  cudaGraphGetEdges(graph, nullptr, nullptr, &edges);
#endif
  std::printf("%s: %zu nodes, %zu roots, %zu edges\n", name, nodes, roots, edges);
}

static void show_result(const char* name, cudaGraphExec_t executable) {
  int result = 0;
  const cudaError_t status = cudaGraphLaunch(executable, nullptr);
  cudaMemcpy(&result, cell, sizeof result, cudaMemcpyDeviceToHost);
  std::printf("%s: %s %d\n", name, cudaGetErrorName(status), result);
}

static void show_update(const char* name, cudaGraphExec_t executable, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo info{};
  const cudaError_t status = cudaGraphExecUpdate(executable, graph, &info);
  std::printf("%s: %s %d\n", name, cudaGetErrorName(status), info.result);
  cudaGetLastError();
}

static void allocations() {
  cudaGraph_t graph, clone;
  cudaGraphNode_t node;
  cudaGraphExec_t executable;
  cudaGraphCreate(&graph, 0);
  cudaMemAllocNodeParams allocation{};
  allocation.poolProps.allocType = cudaMemAllocationTypePinned;
  allocation.poolProps.location.type = cudaMemLocationTypeDevice;
  allocation.bytesize = 256;
  show("add_allocation", cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &allocation));
  show("free_plain_memory", cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, cell));
  show("clone_with_allocation", cudaGraphClone(&clone, graph));
  cudaGraphInstantiate(&executable, graph, 0);
  show("allocate", cudaGraphLaunch(executable, nullptr));
  show("allocate_again", cudaGraphLaunch(executable, nullptr));
  show("free_outside", cudaFreeAsync(allocation.dptr, nullptr));
  show("allocate_after_free", cudaGraphLaunch(executable, nullptr));
  show("plain_free", cudaFree(allocation.dptr));
  cudaGraphExecDestroy(executable);
  cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  cudaGraphLaunch(executable, nullptr);
  show("allocate_again_with_auto_free", cudaGraphLaunch(executable, nullptr));
  show("last_free", cudaFree(allocation.dptr));
}

int main() {
  cudaMalloc(&cell, sizeof(int));
  cudaGraph_t graph, clone;
  cudaGraphNode_t zero, kernel, empty, found;
  cudaGraphExec_t executable, unused;
  show("create_with_flags", cudaGraphCreate(&graph, 1));
  cudaGraphCreate(&graph, 0);
  cudaMemsetParams fill{cell, 0, 7, 3, 1, 1};
  show("memset_of_3_bytes", cudaGraphAddMemsetNode(&zero, graph, nullptr, 0, &fill));
  fill.elementSize = 4;
  cudaGraphAddMemsetNode(&zero, graph, nullptr, 0, &fill);
  cudaKernelNodeParams launch = launch_of(store);
  const cudaGraphNode_t twice[] = {zero, zero};
  show("same_dependency_twice", cudaGraphAddKernelNode(&kernel, graph, twice, 2, &launch));
  cudaGraphAddKernelNode(&kernel, graph, &zero, 1, &launch);
  cudaGraphAddEmptyNode(&empty, graph, nullptr, 0);
  show_shape("before_edge", graph);
  show("add_edge", add_edge(graph, kernel, empty));
  show("add_edge_again", add_edge(graph, kernel, empty));
  show_shape("after_edge", graph);
  show("parameters_of_other_type", cudaGraphKernelNodeGetParams(zero, &launch));
  cudaGraphKernelNodeGetParams(kernel, &launch);
  std::printf("argument_read_back: %d\n", *static_cast<int*>(launch.kernelParams[1]));

  cudaGraphInstantiate(&executable, graph, 0);
  value = 2;
  show_result("arguments_were_copied", executable);
  launch = launch_of(store);
  cudaGraphKernelNodeSetParams(kernel, &launch);
  show_result("after_changing_the_graph", executable);
  show_update("update", executable, graph);
  show_result("after_update", executable);
  launch = launch_of(store_twice);
  show("set_other_kernel", cudaGraphExecKernelNodeSetParams(executable, kernel, &launch));
  show_result("after_set", executable);
  show("set_wrong_type", cudaGraphExecKernelNodeSetParams(executable, zero, &launch));
  show("disable_empty", cudaGraphNodeSetEnabled(executable, empty, 0));
  show("disable_kernel", cudaGraphNodeSetEnabled(executable, kernel, 0));
  show_update("update_while_disabled", executable, graph);
  show_result("while_disabled", executable);

  cudaGraphClone(&clone, graph);
  show("edge_between_graphs", add_edge(clone, zero, empty));
  cudaGraphNodeFindInClone(&found, empty, clone);
  cudaGraphDestroyNode(found);
  show_shape("clone_less_a_node", clone);
  show_update("update_with_fewer_nodes", executable, clone);
  cudaGraphNodeFindInClone(&found, kernel, clone);
  cudaGraphAddMemsetNode(&found, clone, &found, 1, &fill);
  show_update("update_with_other_type", executable, clone);
  show("close_a_cycle", add_edge(graph, empty, zero));
  show("instantiate_cycle", cudaGraphInstantiate(&unused, graph, 0));
  cudaGraphDestroy(graph);
  show_result("after_destroying_the_graph", executable);

  allocations();
  cudaFree(cell);
  return 0;
}
