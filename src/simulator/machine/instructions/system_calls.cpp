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

// One lane's view of the call.
struct Call {
  [[nodiscard]] std::uint64_t argument(std::size_t index) const {
    const Slot slot = site().arguments[index];
    std::uint64_t value = 0;
    std::memcpy(&value, step.frame->private_memory(lane) + slot.offset, std::min(slot.bytes, 8U));
    return value;
  }

  void set_result(std::uint64_t value) const {
    for (const Slot slot : site().results) {
      std::memcpy(step.frame->private_memory(lane) + slot.offset, &value, std::min(slot.bytes, 8U));
    }
  }

  [[nodiscard]] const CallSite& site() const { return step.frame->routine->calls[op.target]; }

  const Op& op;
  const Step& step;
  int lane;
};

void print(const Call& call) {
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

void fail_assertion(const Call& call) {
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

void allocate(const Call& call) {
  Grid& grid = *call.step.grid;
  const Buffer* buffer = grid.memory().allocate(
      BufferKind::Heap, std::max<std::uint64_t>(call.argument(0), 1), grid.device().ordinal);
  call.set_result(buffer != nullptr ? buffer->address : 0);
  grid.add_work(300);
}

void release(const Call& call) {
  const Address address = call.argument(0);
  if (address == 0) return;
  Grid& grid = *call.step.grid;
  Buffer* buffer = grid.memory().nearest(address);
  if (buffer != nullptr && buffer->kind == BufferKind::Heap && buffer->address == address &&
      !buffer->freed) {
    grid.memory().free(*buffer);
  } else {
    grid.announce(&Observer::bad_access,
                  BadAccess{call.op, call.step, call.lane, Problem::BadFree, address, buffer});
  }
}

template <void (*Function)(const Call&)>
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
    {"free", 1, for_each_lane<release>, Flow::Next},
});

}  // namespace

bool decode_system_call(const std::string& name, const CallSite& site, Op& op) {
  const auto found = std::ranges::find(kSystemCalls, name, &SystemCall::name);
  if (found == kSystemCalls.end() || found->arguments != site.arguments.size()) return false;
  op.run = found->run;
  op.flow = found->flow;
  op.memory.bytes = 1;  // strings are read a byte at a time
  return true;
}

}  // namespace cudalabs::sim
