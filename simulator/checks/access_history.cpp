#include "checks/access_history.h"

namespace cudalabs::sim {
namespace {

// Reads set aside may take about as much memory as their cells would, and at least this many fit.
constexpr std::uint64_t kMinReadsSetAside = 1 << 16;
constexpr std::uint64_t kBufferBytesPerReadSetAside = 32;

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

}  // namespace

HistoryPage& AccessHistory::page_for(Address address, int bytes, AccessKind kind) {
  const std::uint64_t number = address / HistoryPage::kBytes;
  if (number != latest_number_) {
    latest_number_ = number;
    latest_page_ = &pages_[number];
  }
  HistoryPage& page = *latest_page_;
  page.cell_shift = std::min(page.cell_shift, std::countr_zero(static_cast<unsigned>(bytes)));
  const std::size_t count = HistoryPage::kBytes >> page.cell_shift;
  bytes_in_use_ += make_ready(page.writes, count, kind == AccessKind::Store) +
                   make_ready(page.reads, count, kind == AccessKind::Load) +
                   make_ready(page.atomics, count, kind == AccessKind::Atomic);
  return page;
}

void AccessHistory::set_read_aside(const Access& access, Record first_thread, Viewpoint view) {
  set_aside_.push_back(
      {access.pattern, access.address(), first_thread, view, access.op.memory.bytes});
  if (set_aside_.size() >
      std::max(kMinReadsSetAside, access.buffer.size / kBufferBytesPerReadSetAside)) {
    enter_reads_set_aside();
  }
}

void AccessHistory::enter_reads_set_aside() {
  for (const WarpRead& read : set_aside_) {
    const Pattern& pattern = *read.pattern;
    for_each_page(
        *this, read.address, pattern, read.bytes, AccessKind::Load,
        [&](HistoryPage& page, LaneMask lanes) {
          const std::size_t cells = page.cells_for(read.bytes);
          if (pattern.is_consecutive && cells == 1 && lanes == pattern.lanes) {
            RecordPair::add_row(
                std::span(page.reads).subspan(page.cell_of(read.address), lane_count(lanes)),
                read.first_thread.plus_lanes(first_lane(lanes)), read.view);
            return;
          }
          for (const int lane : EachLane(lanes)) {
            RecordPair* first = &page.reads[page.cell_of(read.address + pattern.delta[lane])];
            for (RecordPair& pair : std::span(first, cells)) {
              pair.add(read.first_thread.plus_lanes(lane), read.view);
            }
          }
        });
  }
  set_aside_.clear();
}

}  // namespace cudalabs::sim
