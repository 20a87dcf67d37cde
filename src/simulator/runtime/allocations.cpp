#include "runtime/allocations.h"

#include <cstdio>

#include "report/text.h"
#include "runtime/node_details.h"

namespace cudalabs::sim {
namespace {

bool has_room_for(Runtime& runtime, std::size_t bytes) {
  return bytes <= free_device_bytes(runtime) &&
         bytes <= runtime.memory.limit() - runtime.memory.bytes_in_use();
}

Work free_work(Runtime& runtime, Address address) {
  const Buffer* buffer = runtime.memory.nearest(address);
  Work work{
      .queued_at = CallStack::capture(),
      .run = [&runtime, address](
                 Work& self) { free_buffer(runtime, address, FreeCall::Device, self.queued_at); },
      .lifetime = {LifetimeChange::Kind::Free, address, buffer->size}};
  add_details(work, cudaGraphNodeTypeMemFree);
  return work;
}

// A graph's buffer exists before its node runs, so that the calls that name it can be checked.
Buffer& revive(Runtime& runtime, const Work& allocation, int device) {
  const auto [kind, address, bytes] = allocation.lifetime;
  if (Buffer* live = runtime.memory.find(address)) return *live;
  Buffer* buffer = runtime.memory.allocate_at(address, BufferKind::Device, bytes, device);
  if (buffer == nullptr) {
    runtime.end_as_unsupported(Unsupported(
        text("a graph's allocation of ", bytes, " bytes, which is over its memory limit"),
        allocation.line()));
  }
  buffer->allocated_at = allocation.queued_at;
  buffer->awaits_graph = true;
  buffer->from_graph = true;
  return *buffer;
}

// Frees the buffer of a node that goes away without having run.
class Reservation {
 public:
  Reservation(DeviceMemory& memory, Address address) : memory_(memory), address_(address) {}
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation() {
    Buffer* buffer = memory_.find(address_);
    if (buffer != nullptr && buffer->awaits_graph) memory_.free(*buffer);
  }

 private:
  DeviceMemory& memory_;
  Address address_;
};

}  // namespace

std::size_t free_device_bytes(Runtime& runtime) {
  const std::size_t total = runtime.profile().global_memory_bytes;
  return total - std::min<std::size_t>(total, runtime.memory.bytes_in_use());
}

Buffer& allocate_buffer(Runtime& runtime, std::size_t bytes, BufferKind kind) {
  if (!has_room_for(runtime, bytes)) runtime.queue.run_ahead();  // frees may be queued
  require(bytes <= free_device_bytes(runtime), cudaErrorMemoryAllocation);
  Buffer* buffer = runtime.memory.allocate(kind, bytes, runtime.thread().device);
  if (buffer == nullptr) {
    std::fprintf(
        stderr,
        "note: a GPU has room for these %zu bytes, but the simulator's limit is %ju MiB in all. "
        "CUDALABS_MEMORY_LIMIT_MIB changes it.\n",
        bytes, std::uintmax_t{runtime.memory.limit() >> 20});
    throw Refusal{cudaErrorMemoryAllocation};
  }
  buffer->allocated_at = CallStack::capture();
  buffer->context = runtime.thread().context();
  buffer->from_driver = Runtime::in_driver_call;
  return *buffer;
}

cudaError_t free_buffer(Runtime& runtime, Address address, FreeCall call, const CallStack& stack) {
  if (auto finding = check_free(runtime.memory, address, call)) {
    finding->where = stack.user_line();
    runtime.journal.add(*finding);
    return cudaErrorInvalidValue;
  }
  Buffer& buffer = *runtime.memory.find(address);
  buffer.freed_at = stack;
  runtime.memory.free(buffer);
  runtime.memory.forget_old_buffers();
  return cudaSuccess;
}

void note_free_call(Runtime& runtime, Address address) {
  runtime.pools.note_free(address);
  runtime.graphs.unfreed_allocations.erase(address);
}

Address allocate_in_stream(Runtime& runtime, Stream& stream, Address pool, std::size_t bytes) {
  const int device = runtime.pools.pool(pool).device;
  const bool is_captured = runtime.captures.takes_work_of(stream);
  if (bytes == 0) return 0;
  Work work;
  if (is_captured) {
    cudaMemAllocNodeParams parameters{.bytesize = bytes};
    parameters.poolProps.allocType = cudaMemAllocationTypePinned;
    parameters.poolProps.location = {cudaMemLocationTypeDevice, device};
    work = graph_allocation_work(runtime, parameters);
  } else {
    Buffer& buffer = allocate_buffer(runtime, bytes, BufferKind::Device);
    buffer.device = device;
    runtime.pools.note_allocation(pool, buffer.address, bytes);
    work.queued_at = buffer.allocated_at;
    work.lifetime = {LifetimeChange::Kind::Allocation, buffer.address, bytes};
  }
  const Address address = work.lifetime.address;
  runtime.submit(stream, std::move(work));
  return address;
}

void free_in_stream(Runtime& runtime, Stream& stream, Address address) {
  if (runtime.captures.takes_work_of(stream)) {
    runtime.submit(stream, graph_free_work(runtime, address));
    return;
  }
  if (const auto finding = check_free(runtime.memory, address, FreeCall::Device)) {
    runtime.report(*finding);
    throw Refusal{cudaErrorInvalidValue};
  }
  require(!runtime.memory.find(address)->is_host_visible(), cudaErrorNotSupported);
  note_free_call(runtime, address);
  runtime.submit(stream, free_work(runtime, address));
}

Work graph_allocation_work(Runtime& runtime, const cudaMemAllocNodeParams& parameters) {
  const int device = parameters.poolProps.location.id;
  require(parameters.bytesize != 0 && runtime.is_device(device) &&
          parameters.poolProps.allocType == cudaMemAllocationTypePinned);
  Buffer& buffer = allocate_buffer(runtime, parameters.bytesize, BufferKind::Device);
  buffer.device = device;
  buffer.awaits_graph = true;
  buffer.from_graph = true;

  Work work{.queued_at = buffer.allocated_at,
            .lifetime = {LifetimeChange::Kind::Allocation, buffer.address, buffer.size}};
  const auto reservation = std::make_shared<Reservation>(runtime.memory, buffer.address);
  work.run = [&runtime, device, reservation](Work& self) {
    // What an earlier launch left in it is gone.
    Buffer* old = runtime.memory.find(self.lifetime.address);
    if (old != nullptr && !old->awaits_graph) runtime.memory.free(*old);
    revive(runtime, self, device).awaits_graph = false;
  };
  NodeDetails& details = add_details(work, cudaGraphNodeTypeMemAlloc);
  details.allocation = {.poolProps = parameters.poolProps,
                        .bytesize = buffer.size,
                        .dptr = pointer_to(buffer.address)};
  return work;
}

Work graph_free_work(Runtime& runtime, Address address) {
  const Buffer* buffer = runtime.memory.nearest(address);
  if (buffer != nullptr && buffer->address == address && buffer->from_graph)
    return free_work(runtime, address);
  runtime.report({.kind = Kind::BadFree,
                  .message = "a graph can free only what a graph allocates",
                  .notes = {{{}, "Capture the cudaMallocAsync too, or free this outside."}}});
  throw Refusal{cudaErrorInvalidValue};
}

void prepare_graph_memory(Runtime& runtime, const Work& work) {
  if (work.lifetime.kind == LifetimeChange::Kind::Free) {
    note_free_call(runtime, work.lifetime.address);
  } else if (work.lifetime.kind == LifetimeChange::Kind::Allocation) {
    runtime.graphs.unfreed_allocations.insert(work.lifetime.address);
    revive(runtime, work, work.details->allocation.poolProps.location.id);
  }
}

}  // namespace cudalabs::sim
