// Finds where the NaN was made that a kernel writes to global memory.
//
// Making one is no mistake: the math library makes some and drops them. Nor is storing a NaN that
// the program spelled out, as a marker.
#pragma once

#include <map>

#include "checks/launch_findings.h"
#include "machine/observer.h"

namespace cudalabs::sim {

class NanCheck : public Observer {
 public:
  // It asks `grid` for accesses only once there is a NaN.
  NanCheck(Grid& grid, LaunchFindings& findings) : grid_(grid), findings_(findings) {}

  void made_infinity(const Op& op, const Step& step, int lane, int shift) override;
  void made_nan(const Op& op, const Step& step, int lane, int shift) override;
  void accessed(const Access& access) override;

 private:
  struct Origin {
    const Site* site = nullptr;
    std::uint64_t block = 0;
    std::uint32_t thread = 0;
    std::vector<double> inputs;
  };

  struct MadeNan {
    Origin origin;
    std::optional<Origin> overflow;  // that its infinite input probably came from
    std::size_t order = 0;
    bool is_logarithm = false;
  };

  static Origin origin_of(const Op& op, const Step& step, int lane, int shift);
  [[nodiscard]] const MadeNan* trace(const Step& step, int lane, Register stored) const;
  void report(const MadeNan& made, const Access& access, int lane);

  Grid& grid_;
  LaunchFindings& findings_;
  std::optional<Origin> first_overflow_of_block_;
  std::map<const Op*, MadeNan> makers_;
  std::map<const Op*, std::size_t> makers_when_traced_;  // by store
  bool has_reported_ = false;
};

}  // namespace cudalabs::sim
