// Where host code was when it called the runtime.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "cudalabs/finding.h"

namespace cudalabs::sim {

// Raw return addresses. Taking them is cheap; turning them into a line runs addr2line, and so is
// left until a finding needs it.
class CallStack {
 public:
  static CallStack capture();

  // In a signal handler: the stack from the faulting instruction outwards.
  static CallStack capture_at_signal();

  // The innermost line that is the user's own, outside the simulator and the system's headers.
  [[nodiscard]] SourceLine user_line() const;

  // Whether a header of one of these names lies between the innermost code and user_line().
  [[nodiscard]] bool comes_through(std::span<const std::string_view> headers) const;

  // Whether the innermost code is a shared library's, such as the C library's free().
  [[nodiscard]] bool starts_outside_program() const;

  [[nodiscard]] bool empty() const { return depth_ == 0; }
  friend auto operator<=>(const CallStack&, const CallStack&) = default;

 private:
  static constexpr int kMaxDepth = 32;

  static CallStack unwind(bool from_signal);

  std::array<std::uintptr_t, kMaxDepth> addresses_{};
  int depth_ = 0;
};

}  // namespace cudalabs::sim
