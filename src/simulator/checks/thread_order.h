// Knows which of a launch's earlier accesses are certain to come before a thread's next one.
//
// Only synchronisation counts, never the order in which the simulator happened to run things.
// Barriers and __syncwarp are followed exactly. A fence followed by an atomic or volatile write
// "publishes" what came before it, and reading that place "acquires" it. Following that exactly
// would take a clock for every thread in every thread, so a thread keeps only how recent a
// publication it has acquired and from which places. That can miss a race, but never invents one.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <unordered_map>
#include <vector>

#include "machine/observer.h"

namespace cudalabs::sim {

// Goes up by one at every synchronisation in the launch.
using Time = std::uint32_t;

// For 32 lanes or warps: the time before which the work of one is known to another.
class SyncTable {
 public:
  [[nodiscard]] Time known(int to, int of) const {
    return pairs_ ? std::max(all_, (*pairs_)[to][of]) : all_;
  }
  [[nodiscard]] Time known_to_all() const { return all_; }
  [[nodiscard]] Time latest() const { return latest_; }

  void join_all(Time now) { all_ = latest_ = now; }
  // Each of `receivers` learns all that the `senders` know.
  void join(LaneMask senders, LaneMask receivers, Time now);

 private:
  Time all_ = 0;
  Time latest_ = 0;
  std::unique_ptr<Row<Row<Time>>> pairs_;
};

class ThreadOrder : public Observer {
 public:
  void block_started(const Block& block) override;
  void block_resumed(const Block& block) override;
  void barrier_released(const Block& block, const Barrier& barrier) override;
  void warp_synced(const Warp& warp, LaneMask lanes) override;
  void fenced(const Op& op, const Step& step) override;

  // Every block has reached grid.sync().
  void grid_synced() { grid_synced_at_ = ++now_; }

  // For a thread of the running block. `place` identifies the memory.
  void acquire(std::uint32_t thread, const std::byte* place, bool needs_no_fence);
  void publish(std::uint32_t thread, const std::byte* place);
  [[nodiscard]] bool has_fences() const { return has_fences_; }

  // Whether what `earlier_thread` did at `time` comes before what `thread`, of the running block,
  // does now. A load that `may_be_stale` sees another block's work only after a fence of its own.
  [[nodiscard]] bool is_ordered(Time time, std::uint32_t earlier_thread, std::uint32_t thread,
                                bool may_be_stale) const;

  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] Time resumed_at() const { return turns_.back().from; }
  // The running block's last barrier for all its threads, or else its start.
  [[nodiscard]] Time last_barrier() const { return running_->warp_syncs.known_to_all(); }
  [[nodiscard]] std::uint64_t block_at(Time time) const;

 private:
  enum Scope : std::uint8_t { kBlock, kDevice };

  struct Acquired {
    void merge(const Acquired& other);
    Time up_to = 0;
    std::uint64_t places = 0;  // a bit for each place; after 64 they are shared
    Time fenced_up_to = 0;     // what a fence has since made safe for any load
  };

  // A fence covers the accesses before these times: the thread's own, its warp's and its block's.
  struct Coverage {
    Time own = 0;
    Time warp = 0;
    Time block = 0;
    bool operator==(const Coverage&) const = default;
  };

  // What a warp or a block shares by synchronising.
  struct Group {
    Acquired acquired;
    std::array<bool, 2> has_new_fence{};  // by Scope
    std::array<Time, 2> fenced_before{};
    void share_fences(Time now);
  };

  struct ThreadState {
    Acquired acquired;
    std::array<Coverage, 2> fence;  // by Scope
    Coverage published;
    std::uint64_t published_places = 0;
  };

  struct BlockState {
    std::uint64_t index = 0;
    SyncTable warp_syncs;
    std::vector<SyncTable> lane_syncs;
    Group group;
    std::vector<Group> warps;
    std::vector<ThreadState> threads;  // empty until a fence or an acquire needs them
  };

  struct Publication {
    Time time;
    std::uint32_t thread;
    std::uint64_t place;
    std::array<Coverage, 2> coverage;  // by Scope
  };

  struct Place {
    std::uint64_t bit = 0;
    Acquired offered;
  };

  struct Turn {
    Time from;
    std::uint64_t block;
  };

  ThreadState& state_of(std::uint32_t thread);
  [[nodiscard]] Acquired acquired_by(std::uint32_t thread) const;
  [[nodiscard]] bool is_acquired(Time time, std::uint64_t block, std::uint32_t earlier_thread,
                                 std::uint32_t thread, bool may_be_stale) const;

  Time now_ = 1;
  Time grid_synced_at_ = 0;
  bool has_fences_ = false;
  std::deque<BlockState> blocks_;  // by Block::slot
  BlockState* running_ = nullptr;
  std::vector<Turn> turns_;
  std::unordered_map<const std::byte*, Place> places_;
  std::unordered_map<std::uint64_t, std::vector<Publication>> publications_;  // by block
};

}  // namespace cudalabs::sim
