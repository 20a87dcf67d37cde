// The race check's shadow memory: for each element of a buffer, the accesses that a later one could
// still race with.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "checks/packed_cells.h"
#include "checks/thread_order.h"
#include "machine/access.h"

namespace cudalabs::sim {

// How far an access is meant to be seen by other threads as they run.
enum class Strength : std::uint8_t {
  Plain,
  Volatile,
  VolatileTest,  // a volatile load that decides a branch, as in `if (*found) return;`
  Atomic,        // also a volatile load that a loop waits on
};

// One thread's access, packed into 8 bytes. The time also tells the block.
class Record {
 public:
  static constexpr std::uint32_t kMaxOps = 1 << 18;

  Record() = default;
  Record(Time time, std::uint32_t op, bool block_scope, Strength strength, bool in_library,
         std::uint32_t thread)
      : bits_(std::uint64_t{time} << 32 | op % kMaxOps << 14 |
              static_cast<std::uint32_t>(block_scope) << 13 |
              static_cast<std::uint32_t>(strength) << 11 |
              static_cast<std::uint32_t>(in_library) << 10 | thread) {}

  [[nodiscard]] Record plus_lanes(int lanes) const { return Record(bits_ + lanes); }

  [[nodiscard]] bool empty() const { return bits_ == 0; }
  [[nodiscard]] Time time() const { return bits_ >> 32; }
  [[nodiscard]] std::uint32_t op() const { return (bits_ >> 14) % kMaxOps; }
  [[nodiscard]] bool block_scope() const { return (bits_ >> 13 & 1) != 0; }
  [[nodiscard]] Strength strength() const { return static_cast<Strength>(bits_ >> 11 & 3); }
  [[nodiscard]] bool in_library() const { return (bits_ >> 10 & 1) != 0; }
  [[nodiscard]] std::uint32_t thread() const { return bits_ & 1023; }

  bool operator==(const Record&) const = default;

 private:
  explicit Record(std::uint64_t bits) : bits_(bits) {}

  std::uint64_t bits_ = 0;
};

// When an access was made, as far as that decides which older records are worth keeping.
struct Viewpoint {
  Time own_block_from;  // older records are other blocks'
  Time last_barrier;    // older records of the same block are settled
};

// Any number of threads may read an element, or update it atomically, with no order between them.
// Two records are enough to catch a write that races with one of them: the latest, and the one
// whose thread is furthest from the latest's.
struct RecordPair {
  void add(Record record, Viewpoint view) {
    other = distance(latest, record, view) >= distance(other, record, view) ? latest : other;
    latest = record;
  }

  // For neighbouring lanes at neighbouring cells.
  static void add_row(std::span<RecordPair> pairs, Record first, Viewpoint view) {
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      pairs[i].add(first.plus_lanes(static_cast<int>(i)), view);
    }
  }

  // 3 for another block, 2 for another warp, 1 for another lane, and 0 for a record of no more use.
  static int distance(Record old, Record record, Viewpoint view) {
    const std::uint32_t apart = old.thread() ^ record.thread();
    const int in_block = old.time() < view.last_barrier ? 0 : (apart != 0) + (apart >= kWarpSize);
    const Time time = old.time();
    const bool is_other_blocks = (time != 0) & (time < view.own_block_from);
    return is_other_blocks ? 3 : in_block;
  }

  Record latest;
  Record other;
};

// The records for 4 KiB of memory. A cell covers as many bytes as the narrowest access so far, and
// each of the three arrays is allocated only once there is an access of its kind.
struct HistoryPage {
  static constexpr std::uint64_t kBytes = 4096;

  [[nodiscard]] std::size_t cell_of(Address address) const {
    return address % kBytes >> cell_shift;
  }
  [[nodiscard]] std::size_t cells_for(int bytes) const {
    return static_cast<std::size_t>(bytes) >> cell_shift;
  }

  [[nodiscard]] std::uint64_t bytes() const {
    return writes.size() * sizeof(Record) + (reads.size() + atomics.size()) * sizeof(RecordPair);
  }

  int cell_shift = std::countr_zero(kBytes);
  int times_unpacked = 0;
  bool is_recent = true;  // used since pages were last packed
  std::vector<Record> writes;
  std::vector<RecordPair> reads;
  std::vector<RecordPair> atomics;
};

// A page that the launch seems to have finished with.
struct PackedPage {
  explicit PackedPage(const HistoryPage& page);
  [[nodiscard]] HistoryPage unpack() const;
  [[nodiscard]] std::uint64_t bytes() const {
    return writes.bytes() + reads.bytes() + atomics.bytes();
  }

  int cell_shift;
  int times_unpacked;
  PackedCells<Record> writes;
  PackedCells<RecordPair> reads;
  PackedCells<RecordPair> atomics;
};

// The memory that all of a launch's histories take.
struct HistoryBudget {
  std::uint64_t used = 0;
  std::uint64_t limit = 0;
};

class AccessHistory {
 public:
  static constexpr std::uint64_t kBytesBetweenPackings = 4 << 20;

  explicit AccessHistory(HistoryBudget& budget) : budget_(budget) {}

  // The page, made ready for an access of this size and kind. Null if that would take memory and
  // the budget is spent, which only widely scattered writes bring about. The access goes unchecked.
  HistoryPage* page_for(Address address, int bytes, AccessKind kind);

  // Most accesses cannot race with anything so far: they read what nothing is writing, or fill an
  // output in order. They are set aside, whole warps at a time, and entered cell by cell only if
  // something comes that could race with them.
  void set_aside(const Access& access, Record first_thread, Viewpoint view);
  [[nodiscard]] bool fills_in_order(const Access& store) const;
  void enter_all_set_aside();
  void drop_set_aside_before(Time time) {
    if (!set_aside_.empty() && set_aside_.back().first_thread.time() < time) set_aside_.clear();
  }

  // Packs the pages that have not been used since the last call.
  void pack_idle_pages();

  Time last_write = 0;

 private:
  // The same access by neighbouring warps, each `step` bytes after the one before.
  struct WarpRun {
    std::shared_ptr<const Pattern> pattern;
    Address address;
    Record first_thread;
    Viewpoint view;
    std::int64_t step;
    int warps;
    std::uint8_t bytes;
    AccessKind kind;
  };

  HistoryPage* find_page(std::uint64_t number);
  bool extend_last_run(const Access& access, Record first_thread);
  void enter(const WarpRun& run, Address address, Record first_thread);

  HistoryBudget& budget_;
  std::unordered_map<std::uint64_t, HistoryPage> pages_;
  std::unordered_map<std::uint64_t, PackedPage> packed_pages_;
  std::uint64_t latest_number_ = UINT64_MAX;
  HistoryPage* latest_page_ = nullptr;
  std::vector<WarpRun> set_aside_;
  std::uint64_t filled_to_ = 0;  // the end of the stores that are set aside
};

// Calls visit(page, lanes) for each page that the pattern's lanes fall in.
template <typename Visit>
void for_each_page(AccessHistory& history, Address address, const Pattern& pattern, int bytes,
                   AccessKind kind, Visit visit) {
  const auto page_of = [&](std::int32_t delta) { return (address + delta) / HistoryPage::kBytes; };
  if (page_of(pattern.lowest) == page_of(pattern.highest)) {
    if (HistoryPage* page = history.page_for(address, bytes, kind)) visit(*page, pattern.lanes);
    return;
  }
  for (const int lane : EachLane(pattern.lanes)) {
    HistoryPage* page = history.page_for(address + pattern.delta[lane], bytes, kind);
    if (page != nullptr) visit(*page, lane_bit(lane));
  }
}

}  // namespace cudalabs::sim
