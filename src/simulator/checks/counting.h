// Counts what a kernel does, as Nsight Compute would: requests, sectors, wavefronts, instructions.
#pragma once

#include <vector>

#include "checks/work_spread.h"
#include "cudalabs/activity.h"
#include "machine/observer.h"

namespace cudalabs::sim {

class Counting : public Observer {
 public:
  explicit Counting(const Grid& grid);

  [[nodiscard]] bool watches_accesses() const override { return true; }
  void accessed(const Access& access) override;
  void block_resumed(const Block& block) override { spread_.block_resumed(block); }
  void block_finished(const Block& block) override { spread_.block_finished(block); }

  // Fills in the launch's counters, in all and for each line.
  void add_totals(Launch& launch) const;

 private:
  struct Traffic {
    std::uint64_t requests = 0;
    std::uint64_t transactions = 0;  // sectors or wavefronts; for an atomic, threads
  };
  struct OpTraffic {
    Traffic global;
    Traffic shared;
    const Site* site = nullptr;
    // The count for the latest pattern, which the next warp will probably have too.
    std::uint64_t pattern_serial = 0;
    std::uint64_t pattern_phase = 0;
    std::uint32_t pattern_transactions = 0;
  };

  [[nodiscard]] Counters counters_of(const Op& op) const;

  const Grid& grid_;
  WorkSpread spread_;
  std::vector<OpTraffic> traffic_;  // by Op::index
};

}  // namespace cudalabs::sim
