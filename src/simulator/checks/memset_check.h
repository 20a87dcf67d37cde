// Finds a cudaMemset that was meant to set each element, though it sets each byte.
#pragma once

#include <optional>

#include "checks/launch_findings.h"
#include "machine/observer.h"

namespace cudalabs::sim {

// Whether nobody would choose to fill wider elements with this byte. People do choose 0, all ones,
// 0x3F and 0x7F for "very large", and patterns such as 0xCD to stand out.
bool is_odd_filler(int value);

// What the call alone shows: a value that is no byte, or an odd filler for `sizeof(int)` and the
// like.
std::optional<Finding> check_memset(int value, const CallStack& stack);

// Reports a kernel that reads an odd filler as a wider element.
class MemsetCheck : public Observer {
 public:
  explicit MemsetCheck(LaunchFindings& findings) : findings_(findings) {}

  [[nodiscard]] bool watches_accesses() const override { return true; }
  void accessed(const Access& access) override;

 private:
  LaunchFindings& findings_;
};

}  // namespace cudalabs::sim
