// Measures how a launch's memory traffic is divided among its threads and blocks.
#pragma once

#include <array>
#include <vector>

#include "cudalabs/activity.h"
#include "machine/observer.h"

namespace cudalabs::sim {

// Counting passes its events on to this, which costs less than a second observer would.
class WorkSpread {
 public:
  void block_resumed(const Block& block);
  void block_finished(const Block& block);
  void accessed(const Access& access);

  void add_totals(Launch& launch) const;

 private:
  enum Traffic : std::uint8_t {
    GlobalReads,
    GlobalWrites,
    SharedAccesses,
    SharedWrites,
    TrafficKinds
  };

  // Most accesses are a whole warp's, and cost one addition.
  struct WarpBytes {
    std::uint64_t every_lane = 0;
    bool has_extra = false;
    Row<std::uint64_t> extra{};
  };
  using BlockBytes = std::vector<std::array<WarpBytes, TrafficKinds>>;  // by Warp::index

  void count(const Access& access, Traffic traffic);
  // Also clears the block's counts.
  static void add_block(Spread& spread, BlockBytes& block, Traffic traffic);

  std::vector<BlockBytes> blocks_;  // by Block::slot
  std::vector<bool> has_ticket_;    // by Block::slot
  BlockBytes::value_type* running_ = nullptr;
  std::array<Spread, TrafficKinds> spreads_;
  std::uint64_t blocks_taking_tickets_ = 0;
};

}  // namespace cudalabs::sim
