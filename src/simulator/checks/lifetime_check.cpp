#include <algorithm>
#include <map>

#include "checks/host_checks.h"
#include "checks/wording.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

std::string_view free_call_for(const Buffer& buffer) {
  if (buffer.kind == BufferKind::Registered) return "cudaHostUnregister";
  if (buffer.from_driver) return "cuMemFree";
  if (buffer.array != nullptr) return "cudaFreeArray";
  return buffer.kind == BufferKind::Pinned ? "cudaFreeHost" : "cudaFree";
}

struct CallPair {
  std::string_view allocate;
  std::string_view free;
};

CallPair pair_of(FreeCall call) {
  if (call == FreeCall::Host) return {"cudaMallocHost", "cudaFreeHost"};
  if (call == FreeCall::Driver) return {"cuMemAlloc", "cuMemFree"};
  return {"cudaMalloc", "cudaFree"};
}

}  // namespace

bool is_allocation(const Buffer& buffer) {
  return buffer.kind == BufferKind::Device || buffer.kind == BufferKind::Managed ||
         buffer.kind == BufferKind::Pinned;
}

std::optional<Finding> check_free(DeviceMemory& memory, Address address, FreeCall free_call) {
  const Buffer* buffer = memory.nearest(address);
  const auto [allocating_call, call] = pair_of(free_call);
  Finding finding{.kind = Kind::BadFree};
  std::string advice;
  if (buffer == nullptr || !is_allocation(*buffer)) {
    finding.message = text(call, " is given a pointer that did not come from ", allocating_call);
    advice =
        "Memory from malloc goes back with free, and from new with delete. Variables are not freed "
        "at all.";
  } else if (buffer->address != address) {
    finding.message = text(call, " is given a pointer to byte ",
                           static_cast<std::int64_t>(address - buffer->address), " of ",
                           buffer_name(*buffer), ", not to its start");
    advice = "Keep the pointer that the allocation gave you, and free that.";
  } else if (buffer->freed) {
    finding.message = buffer_name(*buffer) + " is freed a second time";
    advice = "Give each buffer one owner. Was an object that frees it copied?";
  } else if (buffer->is_host_memory() != (free_call == FreeCall::Host)) {
    finding.message =
        text(buffer_name(*buffer), " is freed with ", call, ", but needs ", free_call_for(*buffer));
    advice =
        "cudaMalloc and cudaMallocManaged pair with cudaFree; cudaMallocHost and cudaHostAlloc "
        "with cudaFreeHost.";
  } else {
    return std::nullopt;
  }
  if (buffer != nullptr) add_history(finding, *buffer);
  finding.notes.push_back({{}, advice});
  return finding;
}

std::vector<Finding> check_leaks(DeviceMemory& memory) {
  struct Leak {
    SourceLine where;
    const Buffer* first;
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
  };
  std::vector<Leak> leaks;
  for (const Buffer* buffer : memory.live_buffers()) {
    if (!is_allocation(*buffer) || buffer->awaits_graph) continue;
    const SourceLine where = buffer->allocated_at.user_line();
    auto leak = std::ranges::find(leaks, where, &Leak::where);
    if (leak == leaks.end()) leak = leaks.insert(leak, {where, buffer});
    ++leak->count;
    leak->bytes += buffer->size;
  }

  std::vector<Finding> findings;
  for (const Leak& leak : leaks) {
    std::string message =
        text(buffer_name(*leak.first), " (", count_of(leak.bytes, "byte"), ") is never freed");
    if (leak.count > 1)
      message =
          text(leak.count, " buffers from this line (", leak.bytes, " bytes) are never freed");
    const std::string advice =
        text("Call ", free_call_for(*leak.first), " on every path out of the code that owns it.");
    findings.push_back({Kind::Leak, Severity::Error, leak.where, message, {{{}, advice}}});
  }
  return findings;
}

std::optional<Finding> explain_host_fault(DeviceMemory& memory, Address address,
                                          const CallStack& stack) {
  const Buffer* buffer = memory.nearest(address);
  if (buffer == nullptr) return std::nullopt;
  Finding finding{.kind = Kind::DevicePointerOnHost};
  finding.message =
      text("host code touches byte ", static_cast<std::int64_t>(address - buffer->address), " of ",
           buffer_name(*buffer));
  std::string advice;
  // The first thing that free() does is to read a size just before the pointer.
  if (address == buffer->address - sizeof(std::size_t) && stack.starts_outside_program()) {
    finding.kind = Kind::BadFree;
    finding.message =
        buffer_name(*buffer) + " is given to free or delete, which are for the host's own memory";
    advice = text("Use ", free_call_for(*buffer), ".");
  } else if (!buffer->is_host_visible()) {
    finding.message += ", which is in the GPU's memory";
    advice = buffer->from_driver ? "The host cannot follow a pointer from cuMemAlloc. Use "
                                   "cuMemcpyDtoH to fetch the data."
                                 : "The host cannot follow a pointer from cudaMalloc. Use "
                                   "cudaMemcpy to move the data, and "
                                   "cudaFree to free it.";
  } else if (buffer->freed) {
    finding.kind = Kind::UseAfterFree;
    finding.message += ", which has been freed";
    advice = "Free a buffer only after its last use.";
  } else {
    finding.kind = Kind::OutOfBounds;
    finding.message += text(", which holds ", count_of(buffer->size, "byte"));
    advice = "Check the index, and that the size was given in bytes.";
  }
  add_history(finding, *buffer);
  finding.notes.push_back({{}, advice});
  return finding;
}

}  // namespace cudalabs::sim
