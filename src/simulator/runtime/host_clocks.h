// Watches the program time its kernels, with the CPU's clocks or with events.
#pragma once

#include <cstdint>

namespace cudalabs::sim {

class Runtime;

class HostClocks {
 public:
  // The program has read a clock of the CPU's.
  void note_reading(Runtime& runtime);

  // It has asked whether work is done. So it knows that a launch does not wait, and may be reading
  // the clock for a time limit.
  void note_poll() { sequence_at_last_reading_ = 0; }

  // It has got a time for the device's work. The first time, it is told what that is worth.
  void note_measurement(const Runtime& runtime);

 private:
  std::uint64_t sequence_at_last_reading_ = 0;  // 0 if there is none to measure from
  bool has_warned_ = false;
  bool has_told_ = false;
};

}  // namespace cudalabs::sim
