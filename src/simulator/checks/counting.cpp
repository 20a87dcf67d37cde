#include "checks/counting.h"

#include <algorithm>
#include <map>

#include "checks/request_sizes.h"
#include "cudalabs/counter_fields.h"
#include "machine/grid.h"

namespace cudalabs::sim {
namespace {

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
