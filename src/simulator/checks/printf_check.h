// Compares what a kernel's printf format takes with the arguments that were stored for it.
#pragma once

#include <set>

#include "checks/launch_findings.h"
#include "machine/observer.h"

namespace cudalabs::sim {

class PrintfCheck : public Observer {
 public:
  explicit PrintfCheck(LaunchFindings& findings) : findings_(findings) {}

  void formatted(const Op& op, const Step& step, int lane,
                 std::span<const FormatUse> uses) override;

 private:
  void report(const Op& op, const Step& step, int lane, const std::string& problem);

  LaunchFindings& findings_;
  std::set<const Op*> checked_;
};

}  // namespace cudalabs::sim
