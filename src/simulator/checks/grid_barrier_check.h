// Follows grid.sync(), which CUDA's header builds from an atomic counter in the driver's memory.
#pragma once

#include <optional>
#include <set>

#include "checks/launch_findings.h"
#include "checks/thread_order.h"
#include "machine/grid.h"

namespace cudalabs::sim {

// Tells `order` when every block has arrived. Reports a barrier that a block never reaches, and one
// in a launch that is not cooperative.
class GridBarrierCheck : public Observer {
 public:
  GridBarrierCheck(Grid& grid, ThreadOrder& order, LaunchFindings& findings,
                   const CallStack& launched_at)
      : grid_(grid), order_(order), findings_(findings), launched_at_(launched_at) {}

  [[nodiscard]] bool watches_accesses() const override { return grid_.is_cooperative(); }
  void accessed(const Access& access) override;
  void block_finished(const Block& block) override;
  void trapped(const Op& op, const Step& step) override;

 private:
  void report_if_stuck();

  Grid& grid_;
  ThreadOrder& order_;
  LaunchFindings& findings_;
  const CallStack& launched_at_;
  std::set<std::uint64_t> arrived_;  // blocks
  const Site* site_ = nullptr;       // of the latest arrival, as is the warp
  const Warp* warp_ = nullptr;
  std::optional<Dim3> ended_block_;
};

}  // namespace cudalabs::sim
