#include "runtime/api/graph_arguments.h"

#include "runtime/allocations.h"
#include "runtime/kernel_work.h"
#include "runtime/transfers.h"

namespace cudalabs::sim {

std::vector<Address> nodes_in(const cudaGraphNode_t* nodes, std::size_t count) {
  require(nodes != nullptr || count == 0);
  std::vector<Address> handles(count);
  std::transform(nodes, nodes + count, handles.begin(), address_of);
  return handles;
}

WorkMaker node_from(const cudaKernelNodeParams* parameters) {
  return [=](Runtime& runtime) {
    return kernel_work(runtime, required(parameters), false, CallStack::capture());
  };
}

WorkMaker node_from(const cudaMemcpy3DParms* parameters) {
  return [=](Runtime& runtime) { return copy_work(runtime, required(parameters)); };
}

WorkMaker node_from(const cudaMemsetParams* parameters) {
  return [=](Runtime& runtime) { return fill_work(runtime, required(parameters)); };
}

WorkMaker node_from(const cudaHostNodeParams* parameters) {
  return [=](Runtime& runtime) { return host_function_work(runtime, required(parameters)); };
}

WorkMaker event_node(cudaGraphNodeType type, cudaEvent_t event) {
  return [=](Runtime& runtime) {
    require(runtime.events.contains(event));
    return marker_work(type, event);
  };
}

WorkMaker copy_node(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return [=](Runtime& runtime) { return copy_work(runtime, linear_copy(to, from, bytes, kind)); };
}

WorkMaker to_symbol_node(const void* symbol, const void* from, std::size_t bytes,
                         std::size_t offset, cudaMemcpyKind kind) {
  return [=](Runtime& runtime) {
    void* to = pointer_to(variable_named(runtime, symbol).address + offset);
    return copy_work(runtime, linear_copy(to, from, bytes, kind));
  };
}

WorkMaker from_symbol_node(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                           cudaMemcpyKind kind) {
  return [=](Runtime& runtime) {
    const void* from = pointer_to(variable_named(runtime, symbol).address + offset);
    return copy_work(runtime, linear_copy(to, from, bytes, kind));
  };
}

#if CUDART_VERSION >= 12020
WorkMaker node_from(cudaGraphNodeParams* parameters) {
  return [=](Runtime& runtime) {
    cudaGraphNodeParams& node = required(parameters);
    switch (node.type) {
      case cudaGraphNodeTypeKernel:
        return kernel_work(runtime,
                           {node.kernel.func, node.kernel.gridDim, node.kernel.blockDim,
                            node.kernel.sharedMemBytes, node.kernel.kernelParams},
                           false, CallStack::capture());
      case cudaGraphNodeTypeMemcpy: return copy_work(runtime, node.memcpy.copyParams);
      case cudaGraphNodeTypeMemset:
        return fill_work(runtime, {node.memset.dst, node.memset.pitch, node.memset.value,
                                   node.memset.elementSize, node.memset.width, node.memset.height});
      case cudaGraphNodeTypeHost:
        return host_function_work(runtime, {node.host.fn, node.host.userData});
      case cudaGraphNodeTypeEmpty: return marker_work(node.type);
      case cudaGraphNodeTypeWaitEvent: return event_node(node.type, node.eventWait.event)(runtime);
      case cudaGraphNodeTypeEventRecord:
        return event_node(node.type, node.eventRecord.event)(runtime);
      case cudaGraphNodeTypeMemAlloc: {
        Work work = graph_allocation_work(
            runtime, {.poolProps = node.alloc.poolProps, .bytesize = node.alloc.bytesize});
        node.alloc.dptr = pointer_to(work.lifetime.address);
        return work;
      }
      case cudaGraphNodeTypeMemFree: return graph_free_work(runtime, address_of(node.free.dptr));
      default: throw Unsupported("conditional and semaphore nodes in graphs");
    }
  };
}
#endif

void replace_work(Runtime& runtime, Work& work, const WorkMaker& make) {
  require(work.lifetime.kind == LifetimeChange::Kind::None);
  Work fresh = make(runtime);
  require(node_type_of(fresh) == node_type_of(work));
  if (work.details && work.details->is_cooperative)
    fresh = kernel_work(runtime, fresh.details->kernel, true, fresh.queued_at);
  fresh.queued_at = work.queued_at;  // findings name the line that added the node
  work = std::move(fresh);
}

}  // namespace cudalabs::sim
