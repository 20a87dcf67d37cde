// Finds two threads that touch the same memory, one of them writing, with no order between them.
#pragma once

#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "checks/access_history.h"
#include "checks/launch_findings.h"
#include "checks/thread_order.h"

namespace cudalabs::sim {

class RaceCheck : public Observer {
 public:
  RaceCheck(const Grid& grid, ThreadOrder& order, LaunchFindings& findings);

  [[nodiscard]] bool watches_accesses() const override { return true; }
  void accessed(const Access& access) override;

  // Call when the launch has ended.
  void withdraw_excused_races();

 private:
  // The access that is being checked.
  struct Current {
    const Access& access;
    Record first_thread;
    Viewpoint view;
  };

  struct OpCache {
    const Buffer* buffer = nullptr;
    AccessHistory* history = nullptr;  // null if the buffer needs none
  };

  void pack_idle_pages();
  AccessHistory* history_of(const Access& access);
  void acquire(const Access& access);
  void check_and_enter(const Current& current, AccessHistory& history);
  template <AccessKind Kind>
  void check_lanes(const Current& current, HistoryPage& page, LaneMask lanes);
  template <AccessKind Kind>
  void check_cell(const Current& current, HistoryPage& page, std::size_t cell, int lane);
  void examine(const Current& current, int lane, Record earlier, AccessKind earlier_kind);
  [[nodiscard]] bool is_intended(Record earlier, Record record, bool both_write) const;
  [[nodiscard]] bool stores_same_value(const Current& current, int lane, Record earlier) const;
  void report(const Current& current, int lane, Record earlier, AccessKind earlier_kind);

  const Grid& grid_;
  ThreadOrder& order_;
  LaunchFindings& findings_;
  HistoryBudget budget_;
  std::uint64_t pack_at_ = AccessHistory::kBytesBetweenPackings;
  std::optional<std::set<const Buffer*>> written_buffers_;
  bool has_block_scope_atomics_ = false;
  std::unordered_map<const Buffer*, AccessHistory> histories_;
  std::vector<OpCache> caches_;  // by Op::index

  // A plain read that only prepares an atomic on the same place, as at the start of an atomicCAS
  // loop, races by design. That may not show until after the race, so such findings are
  // provisional.
  std::set<std::uint32_t> reads_before_atomics_;
  std::vector<std::pair<LaunchFindings::Entry*, std::uint32_t>> provisional_;
};

}  // namespace cudalabs::sim
