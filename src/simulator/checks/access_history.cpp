#include "checks/access_history.h"

namespace cudalabs::sim {
namespace {

// What is set aside may take about as much memory as the buffer, and at least this many runs fit.
constexpr std::uint64_t kMinSetAside = 1 << 16;
constexpr std::uint64_t kBufferBytesPerRun = 256;

// A page that keeps being needed again is not worth the time that packing takes.
constexpr int kMostUnpackings = 4;

// Gives `cells` the new size, each old cell becoming several. Returns the bytes added.
template <typename Cell>
std::uint64_t resize_cells(std::vector<Cell>& cells, std::size_t count) {
  const std::size_t old_count = cells.size();
  cells.resize(count);
  for (std::size_t i = count; old_count != 0 && i-- > 0;) {
    cells[i] = cells[i / (count / old_count)];
  }
  return (count - old_count) * sizeof(Cell);
}

template <typename Cell>
std::uint64_t make_ready(std::vector<Cell>& cells, std::size_t count, bool is_needed) {
  const bool is_ready = cells.size() == count || (cells.empty() && !is_needed);
  return is_ready ? 0 : resize_cells(cells, count);
}

bool has_cells(const HistoryPage& page, AccessKind kind) {
  if (kind == AccessKind::Store) return !page.writes.empty();
  return !(kind == AccessKind::Load ? page.reads : page.atomics).empty();
}

// Shared memory is small, and always checked.
bool may_grow(Address address, const HistoryBudget& budget) {
  return budget.used < budget.limit || kSharedWindow.contains(address);
}

}  // namespace

PackedPage::PackedPage(const HistoryPage& page)
    : cell_shift(page.cell_shift),
      times_unpacked(page.times_unpacked),
      writes(page.writes),
      reads(page.reads),
      atomics(page.atomics) {}

HistoryPage PackedPage::unpack() const {
  return {.cell_shift = cell_shift,
          .times_unpacked = times_unpacked + 1,
          .writes = writes.unpack(),
          .reads = reads.unpack(),
          .atomics = atomics.unpack()};
}

void AccessHistory::pack_idle_pages() {
  latest_number_ = UINT64_MAX;
  for (auto next = pages_.begin(); next != pages_.end();) {
    const auto entry = next++;
    HistoryPage& page = entry->second;
    if (std::exchange(page.is_recent, false) || page.times_unpacked >= kMostUnpackings) continue;
    PackedPage packed(page);
    if (packed.bytes() > page.bytes() / 2) {
      page.times_unpacked = kMostUnpackings;
      continue;
    }
    budget_.used -= page.bytes() - packed.bytes();
    packed_pages_.emplace(entry->first, std::move(packed));
    pages_.erase(entry);
  }
}

HistoryPage* AccessHistory::find_page(std::uint64_t number) {
  auto entry = pages_.find(number);
  if (entry == pages_.end()) {
    if (!may_grow(number * HistoryPage::kBytes, budget_)) return nullptr;
    entry = pages_.try_emplace(number).first;
    if (const auto packed = packed_pages_.extract(number)) {
      entry->second = packed.mapped().unpack();
      budget_.used += entry->second.bytes() - packed.mapped().bytes();
    }
  }
  entry->second.is_recent = true;
  return &entry->second;
}

HistoryPage* AccessHistory::page_for(Address address, int bytes, AccessKind kind) {
  const std::uint64_t number = address / HistoryPage::kBytes;
  if (number != latest_number_) {
    latest_number_ = number;
    latest_page_ = find_page(number);
  }
  if (latest_page_ == nullptr) return nullptr;
  HistoryPage& page = *latest_page_;
  const int cell_shift = std::countr_zero(static_cast<unsigned>(bytes));
  if (cell_shift >= page.cell_shift && has_cells(page, kind)) return &page;
  if (!may_grow(address, budget_)) return nullptr;

  page.cell_shift = std::min(page.cell_shift, cell_shift);
  const std::size_t count = HistoryPage::kBytes >> page.cell_shift;
  budget_.used += make_ready(page.writes, count, kind == AccessKind::Store) +
                  make_ready(page.reads, count, kind == AccessKind::Load) +
                  make_ready(page.atomics, count, kind == AccessKind::Atomic);
  return &page;
}

bool AccessHistory::fills_in_order(const Access& store) const {
  const bool has_only_such_stores =
      pages_.empty() && packed_pages_.empty() &&
      (set_aside_.empty() || set_aside_.back().kind == AccessKind::Store);
  return has_only_such_stores && store.pattern->is_consecutive && store.first_byte() >= filled_to_;
}

bool AccessHistory::extend_last_run(const Access& access, Record first_thread) {
  if (set_aside_.empty()) return false;
  WarpRun& run = set_aside_.back();
  if (run.pattern != access.pattern ||
      run.first_thread.plus_lanes(run.warps * kWarpSize) != first_thread)
    return false;
  if (run.warps == 1) run.step = static_cast<std::int64_t>(access.address() - run.address);
  if (run.address + run.warps * run.step != access.address()) return false;
  ++run.warps;
  return true;
}

void AccessHistory::set_aside(const Access& access, Record first_thread, Viewpoint view) {
  const MemoryDetails& memory = access.op.memory;
  if (memory.kind == AccessKind::Store) filled_to_ = access.first_byte() + access.span();
  if (extend_last_run(access, first_thread)) return;
  set_aside_.push_back(
      {access.pattern, access.address(), first_thread, view, 0, 1, memory.bytes, memory.kind});
  if (set_aside_.size() > std::max(kMinSetAside, access.buffer.size / kBufferBytesPerRun))
    enter_all_set_aside();
}

void AccessHistory::enter(const WarpRun& run, Address address, Record first_thread) {
  const Pattern& pattern = *run.pattern;
  for_each_page(*this, address, pattern, run.bytes, run.kind,
                [&](HistoryPage& page, LaneMask lanes) {
                  const std::size_t cells = page.cells_for(run.bytes);
                  if (run.kind == AccessKind::Load && pattern.is_consecutive && cells == 1 &&
                      lanes == pattern.lanes) {
                    RecordPair::add_row(
                        std::span(page.reads).subspan(page.cell_of(address), lane_count(lanes)),
                        first_thread.plus_lanes(first_lane(lanes)), run.view);
                    return;
                  }
                  for (const int lane : EachLane(lanes)) {
                    const std::size_t first = page.cell_of(address + pattern.delta[lane]);
                    for (std::size_t cell = first; cell < first + cells; ++cell) {
                      if (run.kind == AccessKind::Load) {
                        page.reads[cell].add(first_thread.plus_lanes(lane), run.view);
                      } else {
                        page.writes[cell] = first_thread.plus_lanes(lane);
                      }
                    }
                  }
                });
}

void AccessHistory::enter_all_set_aside() {
  std::uint64_t pack_at = budget_.used + kBytesBetweenPackings;
  for (const WarpRun& run : set_aside_) {
    if (budget_.used > pack_at) {
      pack_idle_pages();
      pack_at = budget_.used + kBytesBetweenPackings;
    }
    for (int warp = 0; warp < run.warps; ++warp) {
      enter(run, run.address + warp * run.step, run.first_thread.plus_lanes(warp * kWarpSize));
    }
  }
  set_aside_.clear();
}

}  // namespace cudalabs::sim
