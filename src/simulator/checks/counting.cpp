#include "checks/counting.h"

#include <algorithm>
#include <map>

#include "cudalabs/counter_fields.h"
#include "machine/grid.h"

namespace cudalabs::sim {
namespace {

constexpr std::uint64_t kSectorBytes = 32;
constexpr std::uint64_t kBankBytes = 4;
constexpr std::uint64_t kBanks = 32;

// The different values of address / unit among the lanes, in `units`. Returns how many there are.
std::uint32_t distinct_units(const Access& access, LaneMask lanes, std::uint64_t unit,
                             Row<std::uint64_t>& units) {
  std::uint32_t count = 0;
  std::uint64_t highest = 0;
  for (const int lane : EachLane(lanes)) {
    const std::uint64_t value = (access.buffer.address + access.offset_of(lane)) / unit;
    // Addresses mostly rise from lane to lane, and then there is nothing to search for.
    if (value <= highest &&
        std::find(units.begin(), units.begin() + count, value) != units.begin() + count)
      continue;
    highest = std::max(highest, value);
    units[count++] = value;
  }
  return count;
}

[[gnu::noinline]] std::uint32_t count_sectors(const Access& access) {
  if (access.pattern->is_consecutive) {
    const Address first = access.buffer.address + access.first_byte();
    return (first + access.span() - 1) / kSectorBytes - first / kSectorBytes + 1;
  }
  Row<std::uint64_t> sectors;
  return distinct_units(access, access.lanes(), kSectorBytes, sectors);
}

// A bank serves one word in each wavefront, to as many lanes as want that word.
std::uint32_t busiest_bank(const Access& access, LaneMask lanes) {
  const std::uint64_t unit = std::max<std::uint64_t>(access.op.memory.bytes, kBankBytes);
  const std::uint64_t groups = kBanks * kBankBytes / unit;  // a wide element takes several banks
  Row<std::uint64_t> units;
  const std::uint32_t count = distinct_units(access, lanes, unit, units);
  std::array<std::uint32_t, kBanks> load{};
  std::uint32_t most = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    most = std::max(most, ++load[units[i] & (groups - 1)]);
  }
  return most;
}

// Whether the lanes read in pairs, each with the lane `distance` away.
bool is_paired(const Access& access, int distance) {
  const Pattern& pattern = *access.pattern;
  const LaneMask apart = lanes_where([&](int lane) {
    return has_lane(pattern.lanes, lane ^ distance) &&
           pattern.delta[lane] != pattern.delta[lane ^ distance];
  });
  return (apart & pattern.lanes) == 0;
}

// A wavefront carries 128 bytes, so 8-byte elements go half a warp at a time and 16-byte ones a
// quarter. A load in which lanes share their elements in pairs gets twice as many lanes in.
[[gnu::noinline]] std::uint32_t count_wavefronts(const Access& access) {
  const int bytes = access.op.memory.bytes;
  if (bytes <= 4) return access.pattern->is_consecutive ? 1 : busiest_bank(access, access.lanes());
  int lanes_at_once = 128 / bytes;
  if (access.op.memory.kind == AccessKind::Load && (is_paired(access, 1) || is_paired(access, 2)))
    lanes_at_once *= 2;
  std::uint32_t wavefronts = 0;
  for (int first = 0; first < kWarpSize; first += lanes_at_once) {
    wavefronts +=
        busiest_bank(access, access.lanes() & (kAllLanes >> (kWarpSize - lanes_at_once) << first));
  }
  return wavefronts;
}

void add(Counters& total, const Counters& part) {
  for (const CounterField& field : kCounterFields) {
    total.*field.member += part.*field.member;
  }
}

}  // namespace

Counting::Counting(const Grid& grid) : grid_(grid), traffic_(grid.program().ops.size()) {}

[[gnu::flatten]] void Counting::accessed(const Access& access) {
  const Buffer& buffer = access.buffer;
  if (buffer.kind == BufferKind::Constant || buffer.kind == BufferKind::Internal) return;
  spread_.accessed(access);
  OpTraffic& op = traffic_[access.op.index];
  Traffic& traffic = buffer.is_shared() ? op.shared : op.global;
  if (access.starts_request && !(access.op.memory.continues_request && buffer.is_shared()))
    ++traffic.requests;
  if (op.site == nullptr) op.site = &access.step.frame->user_site(access.op);
  if (access.op.memory.kind == AccessKind::Atomic) {
    traffic.transactions += lane_count(access.lanes());
    return;
  }
  // Moving a pattern by whole banks or sectors does not change its count.
  const Address address = buffer.address + access.offset;
  const std::uint64_t phase =
      buffer.is_shared() ? address % kBankBytes : kBankBytes + address % kSectorBytes;
  if (op.pattern_serial != access.pattern->serial || op.pattern_phase != phase) {
    op.pattern_serial = access.pattern->serial;
    op.pattern_phase = phase;
    op.pattern_transactions = buffer.is_shared() ? count_wavefronts(access) : count_sectors(access);
  }
  traffic.transactions += op.pattern_transactions;
}

Counters Counting::counters_of(const Op& op) const {
  const OpTraffic& traffic = traffic_[op.index];
  Counters counters;
  if (op.memory.kind == AccessKind::Load) {
    counters.global_load_requests = traffic.global.requests;
    counters.global_load_sectors = traffic.global.transactions;
    counters.shared_load_requests = traffic.shared.requests;
    counters.shared_load_wavefronts = traffic.shared.transactions;
  } else if (op.memory.kind == AccessKind::Store) {
    counters.global_store_requests = traffic.global.requests;
    counters.global_store_sectors = traffic.global.transactions;
    counters.shared_store_requests = traffic.shared.requests;
    counters.shared_store_wavefronts = traffic.shared.transactions;
  } else {
    counters.global_atomics = traffic.global.transactions;
    counters.shared_atomics = traffic.shared.transactions;
  }
  const OpState& state = grid_.state_of(op);
  counters.divergent_branches = state.divergences;
  if (op.unit == Unit::Fp32) counters.fp32_instructions = state.threads;
  if (op.unit == Unit::Fp64) counters.fp64_instructions = state.threads;
  if (op.unit == Unit::Tensor) counters.tensor_multiply_adds = state.threads * op.mode;
  if (op.unit == Unit::Other) counters.other_instructions = state.threads;
  return counters;
}

void Counting::add_totals(Launch& launch) const {
  spread_.add_totals(launch);
  std::map<std::pair<std::string_view, int>, LineCounters> lines;
  for (const Op* op : grid_.program().ops) {
    if (grid_.state_of(*op).threads == 0) continue;
    const Counters counters = counters_of(*op);
    add(launch.counters, counters);
    const Site* site = traffic_[op->index].site != nullptr ? traffic_[op->index].site : op->site;
    if (site->line.line == 0) continue;
    LineCounters& line = lines[{site->line.file, site->line.line}];
    if (line.where.line == 0) line.where = {site->line.file, site->line.line};
    add(line.counters, counters);
    if (!op->site->in_header) line.own_fp64_instructions += counters.fp64_instructions;
  }
  for (auto& [key, line] : lines) {
    launch.lines.push_back(std::move(line));
  }
}

}  // namespace cudalabs::sim
