#include "checks/race_check.h"

#include "checks/race_wording.h"
#include "checks/written_buffers.h"
#include "machine/grid.h"

namespace cudalabs::sim {
namespace {

// The time that checking a warp's access cell by cell takes, in the units of Op::cost.
constexpr std::uint32_t kCellByCellCost = 40;

constexpr std::uint64_t kLeastMemoryLimit = 64 << 20;

// Whether an atomic is safe however old the value was that the thread read before it. A new value
// that is stored blindly is not: `if (bid > *best) atomicExch(best, bid)` can replace a better bid.
bool tolerates_stale_read(const Op& atomic) {
  if (atomic.memory.accumulates) return false;
  const bool replaces = atomic.memory.overwrites || atomic.in_count > 2;
  return !replaces || atomic.result_is_used || atomic.in[1].is_constant;
}

// NVIDIA's libraries order their own accesses in ways that this check does not all know. But of a
// cuda::atomic that the user's code calls, it is the user who chose the scope and the order.
bool is_trusted(const Op& op, const Step& step) {
  if (!step.frame->in_library(op)) return false;
  const Op* outermost = &op;
  for (const Frame* frame = step.frame; outermost->site->line.line == 0 && frame->called_by_library;
       frame = frame->caller) {
    outermost = frame->call;
  }
  return !outermost->site->enters_atomics;
}

Strength strength_of(const Op& op) {
  if (op.memory.is_atomic) return Strength::Atomic;
  if (!op.memory.is_volatile) return Strength::Plain;
  if (op.ends_loop) return Strength::Atomic;
  return op.steers ? Strength::VolatileTest : Strength::Volatile;
}

// The usual cases, decided without ThreadOrder: no record, the thread's own, or one before a
// barrier. It has no branches, so that a loop over it is vectorised.
bool is_plainly_settled(Record earlier, Record record, Viewpoint view) {
  const Time time = earlier.time();
  const bool is_behind = (time < view.last_barrier) | (earlier.thread() == record.thread());
  return (time == 0) | ((time >= view.own_block_from) & is_behind);
}

// The commonest access of all: neighbouring lanes at neighbouring cells, whose history is all
// plainly settled. Returns false, having done nothing, for any other.
bool enter_row(const Access& access, HistoryPage& page, Record first_thread, Viewpoint view) {
  const MemoryDetails& memory = access.op.memory;
  if (!access.pattern->is_consecutive || page.cells_for(memory.bytes) != 1 || !page.atomics.empty())
    return false;
  const int count = lane_count(access.lanes());
  const Record first = first_thread.plus_lanes(first_lane(access.lanes()));
  const std::size_t cell = page.cell_of(access.address());
  Record* writes = page.writes.empty() ? nullptr : &page.writes[cell];
  RecordPair* reads = page.reads.empty() ? nullptr : &page.reads[cell];

  int unsettled = 0;
  for (int i = 0; writes != nullptr && i < count; ++i) {
    unsettled |= !is_plainly_settled(writes[i], first.plus_lanes(i), view);
  }
  for (int i = 0; memory.kind == AccessKind::Store && reads != nullptr && i < count; ++i) {
    unsettled |= !is_plainly_settled(reads[i].latest, first.plus_lanes(i), view);
    unsettled |= !is_plainly_settled(reads[i].other, first.plus_lanes(i), view);
  }
  if (unsettled != 0) return false;

  if (memory.kind == AccessKind::Load) {
    RecordPair::add_row({reads, reads + count}, first, view);
    return true;
  }
  for (int i = 0; i < count; ++i) {
    writes[i] = first.plus_lanes(i);
  }
  if (reads != nullptr) std::fill_n(reads, count, RecordPair{});
  return true;
}

}  // namespace

RaceCheck::RaceCheck(const Grid& grid, ThreadOrder& order, LaunchFindings& findings)
    : grid_(grid),
      order_(order),
      findings_(findings),
      budget_{.limit = std::max(kLeastMemoryLimit, grid.memory().bytes_in_use() * 3 / 2)},
      written_buffers_(find_written_buffers(grid)),
      caches_(grid.program().ops.size()) {}

void RaceCheck::pack_idle_pages() {
  for (auto& [buffer, history] : histories_) {
    history.pack_idle_pages();
  }
  pack_at_ = budget_.used + AccessHistory::kBytesBetweenPackings;
}

[[gnu::always_inline]] inline AccessHistory* RaceCheck::history_of(const Access& access) {
  if (budget_.used > pack_at_) pack_idle_pages();
  const Buffer& buffer = access.buffer;
  OpCache& cache = caches_[access.op.index];
  if (cache.buffer == &buffer) return cache.history;

  cache = {&buffer, nullptr};
  if (buffer.kind == BufferKind::Constant || buffer.kind == BufferKind::Internal) return nullptr;
  if (written_buffers_ && !buffer.is_shared() && !written_buffers_->contains(&buffer)) {
    if (access.op.memory.kind == AccessKind::Load) return nullptr;
    // The forecast was wrong, so from here on nothing is taken on trust.
    written_buffers_.reset();
    caches_.assign(caches_.size(), {});
  }
  cache = {&buffer, &histories_.try_emplace(&buffer, budget_).first->second};
  return cache.history;
}

void RaceCheck::acquire(const Access& access) {
  const Op& op = access.op;
  const Step& step = access.step;
  // The last block to draw a ticket has not yet read what the others wrote, so it has no stale
  // copy. NVIDIA's own samples rely on that.
  const bool draws_ticket = op.memory.accumulates && !is_awaited_by_loop(op, *step.frame);
  const bool needs_no_fence = op.memory.acquires || draws_ticket || is_trusted(op, step);
  for (const int lane : EachLane(access.lanes())) {
    order_.acquire(step.warp->thread(lane), access.buffer.data + access.offset_of(lane),
                   needs_no_fence);
  }
}

void RaceCheck::accessed(const Access& access) {
  AccessHistory* const history = history_of(access);
  if (history == nullptr) return;
  const Buffer& buffer = access.buffer;
  const Op& op = access.op;
  const Step& step = access.step;
  const Strength strength = strength_of(op);
  if (op.memory.releases) order_.fenced(op, step);
  const bool synchronises = strength != Strength::Plain && order_.has_fences();
  if (synchronises && op.result_is_used) acquire(access);
  const bool block_scope = op.memory.block_scope && !buffer.is_shared();
  has_block_scope_atomics_ |= block_scope;

  // All that is older than the block's last barrier is settled in a shared array, even what earlier
  // blocks left in its history.
  const Current current{access,
                        {order_.now(), step.frame->user_op(op).index, block_scope, strength,
                         is_trusted(op, step), step.warp->thread(0)},
                        {buffer.is_shared() ? 0 : order_.resumed_at(), order_.last_barrier()}};
  check_and_enter(current, *history);

  if (synchronises && op.memory.kind != AccessKind::Load) {
    for (const int lane : EachLane(access.lanes())) {
      order_.publish(step.warp->thread(lane), buffer.data + access.offset_of(lane));
    }
  }
}

void RaceCheck::check_and_enter(const Current& current, AccessHistory& history) {
  const Access& access = current.access;
  const MemoryDetails& memory = access.op.memory;
  const Time settled_before = access.buffer.is_shared() ? current.view.last_barrier : 1;
  history.drop_set_aside_before(settled_before);
  const bool cannot_race_yet = memory.kind == AccessKind::Load ? history.last_write < settled_before
                                                               : memory.kind == AccessKind::Store &&
                                                                     !access.buffer.is_shared() &&
                                                                     history.fills_in_order(access);
  if (memory.kind != AccessKind::Load) history.last_write = order_.now();
  if (cannot_race_yet) {
    history.set_aside(access, current.first_thread, current.view);
    return;
  }
  history.enter_all_set_aside();
  access.step.grid->add_work(kCellByCellCost);
  for_each_page(
      history, access.address(), *access.pattern, memory.bytes, memory.kind,
      [&](HistoryPage& page, LaneMask lanes) {
        if (lanes == access.lanes() && enter_row(access, page, current.first_thread, current.view))
          return;
        if (memory.kind == AccessKind::Load) {
          check_lanes<AccessKind::Load>(current, page, lanes);
        } else if (memory.kind == AccessKind::Atomic) {
          check_lanes<AccessKind::Atomic>(current, page, lanes);
        } else {
          check_lanes<AccessKind::Store>(current, page, lanes);
        }
      });
}

template <AccessKind Kind>
void RaceCheck::check_lanes(const Current& current, HistoryPage& page, LaneMask lanes) {
  const Address address = current.access.address();
  const Pattern& pattern = *current.access.pattern;
  const std::size_t cells = page.cells_for(current.access.op.memory.bytes);
  for (const int lane : EachLane(lanes)) {
    const std::size_t first = page.cell_of(address + pattern.delta[lane]);
    for (std::size_t cell = first; cell < first + cells; ++cell) {
      check_cell<Kind>(current, page, cell, lane);
    }
  }
}

template <AccessKind Kind>
[[gnu::always_inline]] inline void RaceCheck::check_cell(const Current& current, HistoryPage& page,
                                                         std::size_t cell, int lane) {
  const Record record = current.first_thread.plus_lanes(lane);
  const auto check = [&](Record earlier, AccessKind earlier_kind) {
    if (!is_plainly_settled(earlier, record, current.view))
      examine(current, lane, earlier, earlier_kind);
  };
  if (Kind != AccessKind::Load && !page.reads.empty()) {
    const RecordPair& reads = page.reads[cell];
    const bool follows_own_read = Kind == AccessKind::Atomic &&
                                  tolerates_stale_read(current.access.op) &&
                                  reads.latest.time() >= order_.resumed_at() &&
                                  reads.latest.thread() / kWarpSize == record.thread() / kWarpSize;
    if (follows_own_read) reads_before_atomics_.insert(reads.latest.op());
    check(reads.latest, AccessKind::Load);
    check(reads.other, AccessKind::Load);
  }
  if (!page.writes.empty()) check(page.writes[cell], AccessKind::Store);
  if ((Kind != AccessKind::Atomic || has_block_scope_atomics_) && !page.atomics.empty()) {
    check(page.atomics[cell].latest, AccessKind::Atomic);
    check(page.atomics[cell].other, AccessKind::Atomic);
  }

  if constexpr (Kind == AccessKind::Load) {
    page.reads[cell].add(record, current.view);
  } else if constexpr (Kind == AccessKind::Atomic) {
    // A thread that looks at the result, as when it draws a ticket, has seen the earlier atomics.
    if (current.access.op.result_is_used) page.atomics[cell] = {};
    page.atomics[cell].add(record, current.view);
  } else {
    page.writes[cell] = record;
    if (!page.reads.empty()) page.reads[cell] = {};
    if (!page.atomics.empty()) page.atomics[cell] = {};
  }
}

bool RaceCheck::is_intended(Record earlier, Record record, bool both_write) const {
  if (earlier.in_library() && record.in_library()) {
    // Two calls that share temporary storage with no barrier between them are still the user's
    // doing.
    const auto& ops = grid_.program().ops;
    const SourceLine& one = ops[earlier.op()]->site->line;
    const SourceLine& other = ops[record.op()]->site->line;
    if (one.line == 0 || other.line == 0 || one == other) return true;
  }
  const Strength weaker = std::min(earlier.strength(), record.strength());
  const Strength stronger = std::max(earlier.strength(), record.strength());
  if (weaker == Strength::Plain) return false;
  const bool same_block = order_.block_at(earlier.time()) == order_.block_at(record.time());
  if (stronger == Strength::Atomic)
    return same_block || !(earlier.block_scope() || record.block_scope());
  // volatile makes a flag visible to other warps. It does not keep a warp's lanes in step.
  const bool same_warp = earlier.thread() / kWarpSize == record.thread() / kWarpSize && same_block;
  return !same_warp && (both_write || stronger == Strength::VolatileTest);
}

bool RaceCheck::stores_same_value(const Current& current, int lane, Record earlier) const {
  const Access& access = current.access;
  const auto mine = stored_bytes(access.op, access.step, lane);
  // What another lane of this very instruction stores is not in memory yet.
  const auto other = static_cast<int>(earlier.thread() - current.first_thread.thread());
  if (other >= 0 && other < lane && has_lane(access.lanes(), other) &&
      access.offset_of(other) == access.offset_of(lane)) {
    return mine == stored_bytes(access.op, access.step, other);
  }
  return std::memcmp(mine.data(), access.buffer.data + access.offset_of(lane),
                     access.op.memory.bytes) == 0;
}

void RaceCheck::examine(const Current& current, int lane, Record earlier, AccessKind earlier_kind) {
  const Record record = current.first_thread.plus_lanes(lane);
  const bool both_store =
      earlier_kind == AccessKind::Store && current.access.op.memory.kind == AccessKind::Store;
  current.access.step.grid->add_work(3);
  const MemoryDetails& memory = current.access.op.memory;
  const bool may_be_stale = memory.kind == AccessKind::Load && !memory.skips_l1;
  if (is_intended(earlier, record, both_store) ||
      order_.is_ordered(earlier.time(), earlier.thread(), record.thread(), may_be_stale))
    return;
  if (both_store && stores_same_value(current, lane, earlier)) return;
  report(current, lane, earlier, earlier_kind);
}

void RaceCheck::report(const Current& current, int lane, Record earlier, AccessKind earlier_kind) {
  const Access& access = current.access;
  const Step& step = access.step;
  const Op& earlier_op = *grid_.program().ops[earlier.op()];
  step.grid->add_work(10);
  auto* entry =
      findings_.add(access.buffer.is_shared() ? Kind::SharedRace : Kind::GlobalRace,
                    step.frame->user_site(access.op), *step.warp, lane_bit(lane), earlier_op.site);
  if (entry == nullptr) return;
  Rival rival = {order_.block_at(earlier.time()), earlier.thread(), earlier_kind, earlier_op.site};
  rival.block_scope = earlier.block_scope();
  rival.lacks_only_a_fence =
      order_.is_ordered(earlier.time(), earlier.thread(), step.warp->thread(lane), false);
  describe_race(*entry, access, lane, rival);

  const AccessKind kind = access.op.memory.kind;
  if (kind == AccessKind::Load && earlier_kind == AccessKind::Atomic)
    provisional_.emplace_back(entry, current.first_thread.op());
  if (kind == AccessKind::Atomic && earlier_kind == AccessKind::Load)
    provisional_.emplace_back(entry, earlier.op());
  entry->is_provisional = !provisional_.empty() && provisional_.back().first == entry;
}

void RaceCheck::withdraw_excused_races() {
  for (const auto& [entry, read] : provisional_) {
    entry->is_withdrawn = reads_before_atomics_.contains(read);
  }
}

}  // namespace cudalabs::sim
