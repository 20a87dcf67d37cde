// What the runtime tells the debugger. That is a library of its own, in debugger/, so that only
// those who use it wait for it to be built. CUDALABS_DEBUGGER names its file.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "checks/launch_findings.h"
#include "cudalabs/wrong_element.h"
#include "machine/grid.h"
#include "ptx/module.h"

namespace cudalabs::sim {

class Debugger {
 public:
  virtual ~Debugger() = default;

  // Before any of the module's code is decoded. The module is at its final address.
  virtual void prepare(ptx::Module& module) = 0;

  // The debugger adds its observers to the grid. Both arguments last until launch_ended().
  virtual void launch_started(Grid& grid, LaunchFindings& findings) = 0;
  virtual void launch_ended() = 0;

  // A copy has put `bytes` at `to`. A memset has no `from`.
  virtual void overwritten(Address to, Address from, std::span<const std::byte> bytes) = 0;

  // See their namesakes in cudalabs/simulator.h.
  virtual void begin_input(const std::string& input, bool has_failed) = 0;
  virtual void note_wrong_element(const WrongElement& element) = 0;
};

// Null, unless the program runs under `scripts/lab debug`.
Debugger* debugger();

}  // namespace cudalabs::sim
