// Finds threads that wait at different barriers, skip one, leave before one, or wait for ever.
#pragma once

#include <map>
#include <vector>

#include "checks/launch_findings.h"
#include "machine/observer.h"

namespace cudalabs::sim {

class BarrierCheck : public Observer {
 public:
  BarrierCheck(const Grid& grid, LaunchFindings& findings) : grid_(grid), findings_(findings) {}

  void block_started(const Block& block) override;
  void threads_exited(const Warp& warp, const Strand& strand) override;
  void barrier_released(const Block& block, const Barrier& barrier) override;
  void deadlocked(const Block& block) override;

 private:
  struct Exit {
    const Warp* warp;
    LaneMask lanes;
    const Site* site;
    const Op* last_fork;  // or else the exit itself
    const Op* last_work;  // in the kernel itself, or null
    Laps laps;
  };

  void report_apart(const Barrier::Arrival& one, const Barrier::Arrival& other,
                    std::string_view outcome);
  bool has_run_past(const Exit& exit, const Strand& waiting);
  void report_skip(const Exit& exit, const Barrier::Arrival& waiting);
  void report_early_exits(const Block& block, const Barrier::Arrival& waiting);

  const Grid& grid_;
  LaunchFindings& findings_;
  std::vector<std::vector<Exit>> exits_;  // since the last barrier, by Block::slot
  std::map<std::pair<const Op*, const Op*>, bool> is_past_;  // by barrier and op
};

}  // namespace cudalabs::sim
