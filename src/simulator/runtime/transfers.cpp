#include "runtime/transfers.h"

#include <cstring>

#include "checks/host_checks.h"
#include "machine/instructions/numbers.h"
#include "report/text.h"
#include "runtime/arrays.h"
#include "runtime/debugger.h"
#include "runtime/node_details.h"

namespace cudalabs::sim {
namespace {

std::size_t volume(Extent extent) { return extent.width * extent.height * extent.depth; }

// From the first byte to the last. A negative int passed as a size must not wrap round to look
// small.
std::uint64_t span(Rows rows, Extent extent) {
  const UInt128 bytes = UInt128{extent.depth - 1} * rows.slice_pitch +
                        UInt128{extent.height - 1} * rows.pitch + extent.width;
  return static_cast<std::uint64_t>(std::min<UInt128>(bytes, UINT64_MAX));
}

Address row_address(Rows rows, Extent extent, std::size_t row) {
  return address_of(rows.start) + row / extent.height * rows.slice_pitch +
         row % extent.height * rows.pitch;
}

bool is_on_device(const Buffer* buffer) { return buffer != nullptr && !buffer->is_host_memory(); }

bool accept(Runtime& runtime, std::string_view call, std::string_view role, Rows rows,
            Extent extent, bool must_be_on_device) {
  std::optional<Finding> finding = check_copy_end(
      runtime.memory, call, {role, address_of(rows.start), span(rows, extent), must_be_on_device});
  if (finding) {
    const std::string use = "the " + std::string(role) + " of this " + std::string(call);
    if (auto cause = runtime.modules.check_for_stand_in(address_of(rows.start), use))
      finding = cause;
  } else if (extent.height > 1 && rows.pitch < extent.width) {
    finding = {.kind = Kind::BadCopy,
               .message = "the " + std::string(role) + "'s pitch is less than the width of a row",
               .notes = {{{}, "Both are in bytes."}}};
  }
  if (finding) runtime.report(*finding);
  return !finding;
}

// One row of one end, as the simulator reaches it.
struct RowBytes {
  Buffer* buffer;
  std::uint64_t offset;
  std::byte* data;  // null if the buffer has been freed since the work was queued
};

RowBytes open_row(Runtime& runtime, Work& work, Address address, std::size_t bytes,
                  AccessKind kind) {
  Buffer* buffer = runtime.memory.nearest(address);
  if (buffer == nullptr) return {nullptr, 0, static_cast<std::byte*>(pointer_to(address))};
  if (auto finding = check_copy_end(runtime.memory, "copy", {"buffer", address, bytes, false})) {
    finding->where = work.line();
    runtime.journal.add(*finding);
    return {};
  }
  if (work.wants_footprint) work.footprint.add({address, kind, nullptr}, bytes);
  const std::uint64_t offset = address - buffer->address;
  return {buffer, offset,
          kind == AccessKind::Load ? buffer->bytes(offset, bytes)
                                   : buffer->bytes_to_overwrite(offset, bytes)};
}

void copy_rows(Runtime& runtime, Work& work, Rows to, Rows from, Extent extent) {
  runtime.copy_in_progress = &work.queued_at;
  for (std::size_t row = 0; row < extent.height * extent.depth; ++row) {
    const RowBytes source =
        open_row(runtime, work, row_address(from, extent, row), extent.width, AccessKind::Load);
    const RowBytes target =
        open_row(runtime, work, row_address(to, extent, row), extent.width, AccessKind::Store);
    if (source.data == nullptr || target.data == nullptr) break;
    std::memmove(target.data, source.data, extent.width);
    if (debugger() != nullptr) {
      debugger()->overwritten(row_address(to, extent, row), row_address(from, extent, row),
                              {target.data, extent.width});
    }
    if (target.buffer == nullptr) continue;
    // What the host has written, and what it has not, is unknown.
    if (source.buffer == nullptr || source.buffer->is_host_visible()) {
      target.buffer->defined.insert(target.offset, extent.width);
    } else {
      target.buffer->defined.assign(target.offset, source.buffer->defined, source.offset,
                                    extent.width);
    }
  }
  runtime.copy_in_progress = nullptr;
}

// Each step doubles the filled part, so that a large memset runs at the speed of memcpy.
void repeat(Filler filler, std::byte* to, std::size_t bytes) {
  std::memcpy(to, &filler.value, filler.bytes);
  for (std::size_t filled = filler.bytes; filled < bytes; filled *= 2) {
    std::memcpy(to + filled, to, std::min(filled, bytes - filled));
  }
}

Direction direction_between(const Buffer* to, const Buffer* from) {
  if (is_on_device(from))
    return is_on_device(to) ? Direction::DeviceToDevice : Direction::DeviceToHost;
  return is_on_device(to) ? Direction::HostToDevice : Direction::HostToHost;
}

Work new_work(std::string name, std::initializer_list<const Buffer*> buffers) {
  Work work{.name = std::move(name), .queued_at = CallStack::capture()};
  for (const Buffer* buffer : buffers) {
    if (buffer != nullptr && buffer->is_host_visible())
      work.host_visible_buffers.push_back(buffer->address);
  }
  return work;
}

bool is_empty(Extent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

void check_copy(Runtime& runtime, Rows to, Rows from, Extent extent, cudaMemcpyKind kind) {
  if (kind > cudaMemcpyDefault) {
    runtime.report(
        {.kind = Kind::BadCopy, .message = "the direction of this copy is not a cudaMemcpyKind"});
    throw Refusal{cudaErrorInvalidMemcpyDirection};
  }
  // The driver goes by the pointers, so an end that is said to be the host's may be the device's.
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  if (is_empty(extent) || (accept(runtime, "copy", "destination", to, extent, to_device) &&
                           accept(runtime, "copy", "source", from, extent, from_device)))
    return;
  const bool has_bad_pitch = extent.height > 1 && std::min(to.pitch, from.pitch) < extent.width;
  throw Refusal{has_bad_pitch ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue};
}

cudaPitchedPtr pitched(Rows rows, Extent extent) {
  const std::size_t height = rows.pitch != 0 ? rows.slice_pitch / rows.pitch : 0;
  return {const_cast<void*>(rows.start), rows.pitch, extent.width, std::max(height, extent.height)};
}

// `staged` keeps the source alive, if that is the simulator's own copy of it.
Work checked_copy_work(Runtime& runtime, Rows to, Rows from, Extent extent, bool waits,
                       const std::shared_ptr<std::vector<std::byte>>& staged = nullptr) {
  const Buffer* target = runtime.memory.find(address_of(to.start));
  const Buffer* source = runtime.memory.find(address_of(from.start));
  Copy record{.direction = direction_between(target, source),
              .bytes = volume(extent),
              .asynchronous = !waits,
              .pageable = target == nullptr || source == nullptr};
  Work work = new_work("a copy", {target, source});
  work.run = [&runtime, to, from, extent, record, staged](Work& self) mutable {
    if (runtime.devices[self.device].sticky_error != cudaSuccess || is_empty(extent)) return;
    copy_rows(runtime, self, to, from, extent);
    record.stream = self.stream;
    record.sequence = self.sequence;
    record.graph_launch = self.graph_launch;
    runtime.journal.add(record);
  };
  return work;
}

Work checked_fill_work(Runtime& runtime, Rows to, Filler filler, Extent extent) {
  require(accept(runtime, "memset", "destination", to, extent, true));
  Work work = new_work("a memset", {runtime.memory.find(address_of(to.start))});
  work.run = [&runtime, to, filler, extent](Work& self) {
    for (std::size_t row = 0; row < extent.height * extent.depth; ++row) {
      const RowBytes bytes =
          open_row(runtime, self, row_address(to, extent, row), extent.width, AccessKind::Store);
      if (bytes.buffer == nullptr) return;
      repeat(filler, bytes.data, extent.width);
      if (debugger() != nullptr)
        debugger()->overwritten(row_address(to, extent, row), 0, {bytes.data, extent.width});
      bytes.buffer->defined.insert(bytes.offset, extent.width);
    }
  };
  NodeDetails& details = add_details(work, cudaGraphNodeTypeMemset);
  details.memset.dst = const_cast<void*>(to.start);
  details.memset.pitch = to.pitch;
  details.memset.value = filler.value;
  details.memset.elementSize = filler.bytes;
  details.memset.width = extent.width / filler.bytes;
  details.memset.height = extent.height * extent.depth;
  return work;
}

}  // namespace

Rows rows_of(const cudaPitchedPtr& memory, cudaPos from) {
  const std::size_t slice = memory.pitch * memory.ysize;
  return {pointer_to(address_of(memory.ptr) + from.z * slice + from.y * memory.pitch + from.x),
          memory.pitch, slice};
}

Extent extent_of(cudaExtent extent) { return {extent.width, extent.height, extent.depth}; }

cudaMemcpy3DParms linear_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return {.srcPtr = {const_cast<void*>(from), bytes, bytes, 1},
          .dstPtr = {to, bytes, bytes, 1},
          .extent = {bytes, 1, 1},
          .kind = kind};
}

const Buffer& variable_named(Runtime& runtime, const void* symbol) {
  const Buffer* variable = runtime.modules.find_variable(symbol, runtime.thread().device);
  if (variable != nullptr) return *variable;
  runtime.report({.kind = Kind::BadCopy,
                  .message = text(runtime.queue.call_name(),
                                  " is given something that is not a __device__ or __constant__ "
                                  "variable"),
                  .notes = {{{}, "Pass the variable itself, with no & and no quotes."}}});
  throw Refusal{cudaErrorInvalidSymbol};
}

Work copy_work(Runtime& runtime, const cudaMemcpy3DParms& given) {
  const cudaMemcpy3DParms parameters = without_arrays(runtime, given);
  const Rows to = rows_of(parameters.dstPtr, parameters.dstPos);
  const Rows from = rows_of(parameters.srcPtr, parameters.srcPos);
  const Extent extent = extent_of(parameters.extent);
  check_copy(runtime, to, from, extent, parameters.kind);
  Work work = checked_copy_work(runtime, to, from, extent, false);
  add_details(work, cudaGraphNodeTypeMemcpy).copy = given;
  return work;
}

Work fill_work(Runtime& runtime, const cudaMemsetParams& parameters) {
  const std::size_t size = parameters.elementSize;
  require(size == 1 || size == 2 || size == 4);
  require(parameters.width != 0 && parameters.width <= SIZE_MAX / size && parameters.height != 0);
  return checked_fill_work(runtime, {parameters.dst, parameters.pitch}, {parameters.value, size},
                           {parameters.width * size, parameters.height});
}

cudaError_t copy(Runtime& runtime, Rows to, Rows from, Extent extent, cudaMemcpyKind kind,
                 Submission how) {
  Stream& stream = runtime.stream(how.stream);
  check_copy(runtime, to, from, extent, kind);
  if (is_empty(extent)) return cudaSuccess;
  if (runtime.captures.takes_work_of(stream)) {  // even pageable memory is read at each launch
    runtime.submit(stream,
                   copy_work(runtime, {.srcPtr = pitched(from, extent),
                                       .dstPtr = pitched(to, extent),
                                       .extent = {extent.width, extent.height, extent.depth},
                                       .kind = kind}));
    return cudaSuccess;
  }

  const Buffer* target = runtime.memory.find(address_of(to.start));
  const Buffer* source = runtime.memory.find(address_of(from.start));
  // Even cudaMemcpyAsync waits if it writes pageable memory, and even cudaMemcpy does not between
  // devices.
  const bool pageable = target == nullptr || source == nullptr;
  const bool host_is_involved = pageable || target->is_host_visible() || source->is_host_visible();
  const bool stays_on_host = direction_between(target, source) == Direction::HostToHost;
  const bool waits = how.is_async ? target == nullptr || stays_on_host : host_is_involved;

  std::shared_ptr<std::vector<std::byte>> staged;
  if (!waits && source == nullptr) {  // pageable memory is read before the call returns
    const auto* first = static_cast<const std::byte*>(from.start);
    const CallStack stack = CallStack::capture();
    runtime.copy_in_progress = &stack;
    staged = std::make_shared<std::vector<std::byte>>(first, first + span(from, extent));
    runtime.copy_in_progress = nullptr;
    from.start = staged->data();
  }
  const Frontier done =
      runtime.submit(stream, checked_copy_work(runtime, to, from, extent, waits, staged));
  if (!waits) return cudaSuccess;
  const bool is_surprise = how.is_async && pageable;
  runtime.queue.wait_for(done,
                         is_surprise ? Ordering::Cause::PageableCopy : Ordering::Cause::HostWait);
  return runtime.device().sticky_error;
}

cudaError_t fill(Runtime& runtime, Rows to, Filler filler, Extent extent, Submission how) {
  Stream& stream = runtime.stream(how.stream);
  if (is_empty(extent)) return cudaSuccess;
  Work work = checked_fill_work(runtime, to, filler, extent);
  const bool waits = !how.is_async && !work.host_visible_buffers.empty();
  const Frontier done = runtime.submit(stream, std::move(work));
  return waits ? runtime.wait_for(done) : cudaSuccess;
}

}  // namespace cudalabs::sim
