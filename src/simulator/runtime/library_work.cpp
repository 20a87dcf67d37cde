#include "runtime/library_work.h"

namespace cudalabs::sim {

int enter_library(std::string_view name, const std::function<int(Runtime&)>& body) {
  Runtime& runtime = Runtime::get();
  const std::lock_guard lock(runtime.mutex);
  if (const std::optional<cudaError_t> planned = runtime.begin_call(name)) return *planned;
  try {
    return body(runtime);
  } catch (const Unsupported& unsupported) {
    runtime.queue.run_ahead();  // mistakes made before this call are still worth knowing
    runtime.end_as_unsupported(unsupported);
  }
}

cudaError_t queue_library_work(Runtime& runtime, cudaStream_t handle, LibraryWork library_work) {
  if (runtime.device().sticky_error != cudaSuccess) return runtime.device().sticky_error;
  Stream* stream = runtime.find_stream(handle);
  if (stream == nullptr) return cudaErrorInvalidResourceHandle;

  Work work{.name = std::move(library_work.name), .queued_at = CallStack::capture()};
  for (const void* pointer : library_work.pointers) {
    const Buffer* buffer = runtime.memory.find(address_of(pointer));
    if (buffer != nullptr && buffer->is_host_visible())
      work.host_visible_buffers.push_back(buffer->address);
  }
  work.run = [&runtime, run = std::move(library_work.run)](Work& self) {
    if (runtime.devices[self.device].sticky_error != cudaSuccess) return;
    LibraryCall record{.function = self.name, .stream = self.stream, .sequence = self.sequence};
    record.graph_launch = self.graph_launch;
    run(self, record);
    runtime.journal.add(std::move(record));
  };
  try {
    if (library_work.host_waits && runtime.captures.takes_work_of(*stream))
      runtime.captures.refuse_wait(*stream);
    const Frontier done = runtime.submit(*stream, std::move(work));
    return library_work.host_waits ? runtime.wait_for(done) : cudaSuccess;
  } catch (const Refusal& refusal) {
    return refusal.status;
  }
}

}  // namespace cudalabs::sim
