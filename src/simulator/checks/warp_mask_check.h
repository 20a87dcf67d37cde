// Finds shuffles, votes and __syncwarp calls whose mask does not match the lanes that make them.
// (Using a value shuffled from an absent lane is left to undefined_values.h.)
#pragma once

#include "checks/launch_findings.h"
#include "machine/observer.h"

namespace cudalabs::sim {

class WarpMaskCheck : public Observer {
 public:
  explicit WarpMaskCheck(LaunchFindings& findings) : findings_(findings) {}

  void lanes_gathered(const Op& op, const Step& step) override;

 private:
  void require_whole_warp(const Op& op, const Step& step);

  LaunchFindings& findings_;
};

}  // namespace cudalabs::sim
