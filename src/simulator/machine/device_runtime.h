// The CUDA functions that a kernel can call. The machine only passes the calls on.
#pragma once

#include <algorithm>
#include <cstring>

#include "machine/program.h"
#include "machine/step.h"

namespace cudalabs::sim {

// One lane's view of a call to a function that the driver provides.
struct LaneCall {
  // The start of an argument, which is cut short or filled up with zeros to make a T.
  template <typename T = std::uint64_t>
  [[nodiscard]] T argument(std::size_t index) const {
    const Slot slot = site().arguments[index];
    T value{};
    std::memcpy(static_cast<void*>(&value), step.frame->private_memory(lane) + slot.offset,
                std::min<std::size_t>(slot.bytes, sizeof value));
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

enum class DeviceFunction : std::uint8_t {
  GetParameterBuffer,
  Launch,
  Memcpy,
  Memset,
  CreateHandle,   // a stream or an event
  DestroyHandle,  // likewise
  RecordEvent,
  WaitForEvent,
  Malloc,
  Free,
  GetDevice,
  GetLastError,
  PeekAtLastError,
  GetErrorName,
  GetErrorString,
};

class DeviceRuntime {
 public:
  DeviceRuntime() = default;
  DeviceRuntime(const DeviceRuntime&) = delete;
  DeviceRuntime& operator=(const DeviceRuntime&) = delete;
  virtual ~DeviceRuntime() = default;

  // Returns the function's result.
  virtual std::uint64_t call(DeviceFunction function, const LaneCall& call) = 0;
};

}  // namespace cudalabs::sim
