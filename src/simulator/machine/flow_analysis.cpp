#include "machine/flow_analysis.h"

#include <algorithm>
#include <map>
#include <set>

#include "machine/accumulators.h"
#include "machine/control_flow.h"

namespace cudalabs::sim {
namespace {

// Lanes that have parted meet again if the group that is furthest behind always runs first. The
// order in the file will not do for "behind": nvcc often puts a branch's body after the return. So
// blocks are ranked in flow order, with each loop kept together ahead of its exits.
void rank(Routine& routine, const std::vector<BasicBlock>& blocks) {
  std::multimap<std::vector<std::uint32_t>, const BasicBlock*> sorted;
  for (const BasicBlock& block : blocks) {
    std::vector<std::uint32_t> key = block.loops;
    key.push_back(block.order);
    sorted.emplace(std::move(key), &block);
  }
  std::uint32_t next_rank = 0;
  for (const auto& [key, block] : sorted) {
    routine.ops[block->first_op].joins = true;
    for (std::uint32_t at = block->first_op; at < block->end_op; ++at) {
      routine.ops[at].rank = next_rank++;
      routine.ops[at].loop_depth = std::min<std::size_t>(block->loops.size(), UINT8_MAX);
    }
  }
}

bool leaves_loop(const BasicBlock& block, const std::vector<BasicBlock>& blocks) {
  return !block.loops.empty() && std::ranges::any_of(block.successors, [&](std::uint32_t next) {
    return std::ranges::count(blocks[next].loops, block.loops.back()) == 0;
  });
}

using Writers = std::multimap<std::uint32_t, Op*>;  // by the offset of the register written

// Sets `flag` on every op whose result flows, through registers alone, into one of `pending`.
void mark_sources(const Writers& writers, std::vector<Register> pending, bool Op::*flag) {
  std::set<std::uint32_t> seen;
  while (!pending.empty()) {
    const std::uint32_t offset = pending.back().offset;
    pending.pop_back();
    if (!seen.insert(offset).second) continue;
    const auto [first, last] = writers.equal_range(offset);
    for (auto writer = first; writer != last; ++writer) {
      Op& op = *writer->second;
      op.*flag = true;
      if (op.dataflow == Dataflow::Memory) continue;
      pending.insert(pending.end(), op.inputs().begin(), op.inputs().end());
    }
  }
}

void trace_results(Routine& routine, const std::vector<BasicBlock>& blocks) {
  Writers writers;
  std::vector<Register> used;
  for (Op& op : routine.ops) {
    for (const Register& output : op.outputs()) {
      writers.emplace(output.offset, &op);
    }
    used.insert(used.end(), op.inputs().begin(), op.inputs().end());
    if (op.guarded) used.push_back(op.guard);
  }
  std::vector<Register> conditions;
  std::vector<Register> loop_conditions;
  for (const BasicBlock& block : blocks) {
    const Op& last = routine.ops[block.end_op - 1];
    if (!last.guarded) continue;
    conditions.push_back(last.guard);
    if (leaves_loop(block, blocks)) loop_conditions.push_back(last.guard);
  }
  mark_sources(writers, used, &Op::result_is_used);
  mark_sources(writers, conditions, &Op::steers);
  mark_sources(writers, loop_conditions, &Op::ends_loop);
  for (Op& op : routine.ops) {
    op.ends_loop &= op.loop_depth > 0;
  }
}

}  // namespace

void analyse_flow(Routine& routine) {
  const std::vector<BasicBlock> blocks = find_basic_blocks(routine);
  rank(routine, blocks);
  trace_results(routine, blocks);
  find_accumulators(routine, blocks);
}

}  // namespace cudalabs::sim
