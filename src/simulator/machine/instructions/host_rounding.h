// The host's floating-point unit rounds in all four of PTX's directions, so it does the rounding.
#pragma once

#include <array>
#include <cfenv>

#include "machine/op.h"

namespace cudalabs::sim {

// Sets the direction for as long as it lives. The arithmetic must be in a function that is not
// inlined, or the compiler may move it outside.
class HostRounding {
 public:
  explicit HostRounding(Rounding rounding) : is_directed_(rounding != Rounding::Nearest) {
    constexpr std::array kModes = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    if (is_directed_) std::fesetround(kModes[static_cast<std::size_t>(rounding)]);
  }
  ~HostRounding() {
    if (is_directed_) std::fesetround(FE_TONEAREST);
  }
  HostRounding(const HostRounding&) = delete;
  HostRounding& operator=(const HostRounding&) = delete;

 private:
  bool is_directed_;
};

}  // namespace cudalabs::sim
