#include "machine/instructions/system_calls.h"

#include <algorithm>
#include <array>

#include "machine/address_resolution.h"
#include "machine/grid.h"
#include "machine/instructions/device_printf.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

// A GPU drops output too, once its buffer is full.
constexpr std::size_t kMaxOutputBytes = std::size_t{64} << 20;

void print(const LaneCall& call) {
  const Printed printed =
      format_device_printf(call.op, call.step, call.lane, call.argument(0), call.argument(1));
  DeviceOutput& output = call.step.grid->output();
  if (output.printed.size() < kMaxOutputBytes) {
    output.printed += printed.text;
    output.printing_threads.emplace(call.step.warp->block->index,
                                    call.step.warp->thread(call.lane));
  }
  ++output.printf_calls;
  call.set_result(printed.arguments);
  call.step.grid->add_work(100);
}

void fail_assertion(const LaneCall& call) {
  Grid& grid = *call.step.grid;
  const auto string = [&](std::size_t index) {
    return read_device_string(call.op, call.step, call.lane, call.argument(index));
  };
  const auto triple = [](Dim3 at) { return text("[", at.x, ",", at.y, ",", at.z, "]"); };
  const Dim3 thread = position_in(grid.shape().block, call.step.warp->thread(call.lane));
  if (grid.output().assertions.size() < kMaxOutputBytes) {
    grid.output().assertions +=
        text(string(1), ":", call.argument(2), ": ", string(3),
             ": block: ", triple(call.step.warp->block->position), ", thread: ", triple(thread),
             " Assertion `", string(0), "` failed.\n");
  }
  grid.set_fault(Fault::Assert);
}

// A GPU's allocator needs some room of its own too, so it gives up a little sooner.
std::uint64_t heap_share(std::uint64_t bytes) { return round_up(bytes, 16); }

void allocate(const LaneCall& call) { call.set_result(allocate_on_heap(call, call.argument(0))); }

template <void (*Function)(const LaneCall&)>
void for_each_lane(const Op& op, Step& step) {
  for (const int lane : EachLane(step.lanes)) {
    Function({op, step, lane});
  }
}

struct SystemCall {
  std::string_view name;
  std::size_t arguments;
  Handler run;
  Flow flow;
};

constexpr auto kSystemCalls = std::to_array<SystemCall>({
    {"vprintf", 2, for_each_lane<print>, Flow::Next},
    {"__assertfail", 5, for_each_lane<fail_assertion>, Flow::Exit},
    {"malloc", 1, for_each_lane<allocate>, Flow::Next},
    {"free", 1, for_each_lane<free_on_heap>, Flow::Next},
});

struct RuntimeCall {
  std::string_view name;
  std::size_t arguments;
  DeviceFunction function;
};

constexpr auto kRuntimeCalls = std::to_array<RuntimeCall>({
    {"GetParameterBufferV2", 4, DeviceFunction::GetParameterBuffer},
    {"LaunchDeviceV2", 2, DeviceFunction::Launch},
    {"MemcpyAsync", 5, DeviceFunction::Memcpy},
    {"MemsetAsync", 4, DeviceFunction::Memset},
    {"StreamCreateWithFlags", 2, DeviceFunction::CreateHandle},
    {"StreamDestroy", 1, DeviceFunction::DestroyHandle},
    {"EventCreateWithFlags", 2, DeviceFunction::CreateHandle},
    {"EventDestroy", 1, DeviceFunction::DestroyHandle},
    {"EventRecord", 2, DeviceFunction::RecordEvent},
    {"StreamWaitEvent", 3, DeviceFunction::WaitForEvent},
    {"Malloc", 2, DeviceFunction::Malloc},
    {"Free", 1, DeviceFunction::Free},
    {"GetDevice", 1, DeviceFunction::GetDevice},
    {"GetLastError", 0, DeviceFunction::GetLastError},
    {"PeekAtLastError", 0, DeviceFunction::PeekAtLastError},
    {"GetErrorName", 1, DeviceFunction::GetErrorName},
    {"GetErrorString", 1, DeviceFunction::GetErrorString},
});

bool decode_runtime_call(std::string_view name, const CallSite& site, Op& op) {
  const auto found = std::ranges::find(kRuntimeCalls, name, &RuntimeCall::name);
  if (found == kRuntimeCalls.end() || found->arguments != site.arguments.size()) return false;
  op.run = call_device_runtime;
  op.flow = Flow::Next;
  op.mode = static_cast<std::uint8_t>(found->function);
  return true;
}

}  // namespace

Address allocate_on_heap(const LaneCall& call, std::uint64_t bytes) {
  Grid& grid = *call.step.grid;
  grid.add_work(300);
  DeviceHeap* heap = grid.device().heap;
  if (heap == nullptr) return 0;
  heap->has_been_used = true;
  bytes = std::max<std::uint64_t>(bytes, 1);
  const bool fits = bytes <= heap->size && heap->used + heap_share(bytes) <= heap->size;
  const Buffer* buffer =
      fits ? grid.memory().allocate(BufferKind::Heap, bytes, grid.device().ordinal) : nullptr;
  if (buffer == nullptr) {
    heap->last_failure = {call.step.frame->user_site(call.op).line, bytes, heap->used};
    return 0;
  }
  heap->used += heap_share(bytes);
  return buffer->address;
}

void free_on_heap(const LaneCall& call) {
  const Address address = call.argument(0);
  if (address == 0) return;
  Grid& grid = *call.step.grid;
  Buffer* buffer = grid.memory().nearest(address);
  if (buffer != nullptr && buffer->kind == BufferKind::Heap && buffer->address == address &&
      !buffer->freed && buffer->device == grid.device().ordinal) {
    grid.device().heap->used -= heap_share(buffer->size);
    grid.memory().free(*buffer);
  } else {
    grid.announce(&Observer::bad_access,
                  BadAccess{call.op, call.step, call.lane, Problem::BadFree, address, buffer});
  }
}

void call_device_runtime(const Op& op, Step& step) {
  DeviceRuntime* runtime = step.grid->device().runtime;
  for (const int lane : EachLane(step.lanes)) {
    const LaneCall call{op, step, lane};
    call.set_result(runtime != nullptr ? runtime->call(static_cast<DeviceFunction>(op.mode), call)
                                       : 0);
    step.grid->add_work(300);
  }
}

bool decode_system_call(const std::string& name, const CallSite& site, Op& op) {
  constexpr std::string_view kRuntimePrefix = "__cudaCDP2";
  if (name.starts_with(kRuntimePrefix))
    return decode_runtime_call(std::string_view(name).substr(kRuntimePrefix.size()), site, op);
  const auto found = std::ranges::find(kSystemCalls, name, &SystemCall::name);
  if (found == kSystemCalls.end() || found->arguments != site.arguments.size()) return false;
  op.run = found->run;
  op.flow = found->flow;
  op.memory.bytes = 1;  // strings are read a byte at a time
  return true;
}

}  // namespace cudalabs::sim
