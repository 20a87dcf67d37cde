#include "runtime/node_details.h"

#include "runtime/runtime.h"

namespace cudalabs::sim {

Work marker_work(cudaGraphNodeType type, cudaEvent_t event) {
  Work work{.queued_at = CallStack::capture()};
  add_details(work, type).event = event;
  return work;
}

Work host_function_work(Runtime& runtime, const cudaHostNodeParams& parameters) {
  require(parameters.fn != nullptr);
  Work work{.queued_at = CallStack::capture(), .is_host_function = true};
  work.run = [&runtime, parameters](Work& self) {
    if (runtime.devices[self.device].sticky_error == cudaSuccess)
      parameters.fn(parameters.userData);
  };
  add_details(work, cudaGraphNodeTypeHost).host = parameters;
  return work;
}

}  // namespace cudalabs::sim
