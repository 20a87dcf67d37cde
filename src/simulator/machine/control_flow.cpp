#include "machine/control_flow.h"

#include <algorithm>

namespace cudalabs::sim {
namespace {

std::vector<std::uint32_t> next_ops(const Routine& routine, std::uint32_t at) {
  const Op& op = routine.ops[at];
  std::vector<std::uint32_t> next;
  if (op.flow == Flow::Branch) next = {op.target};
  if (op.flow == Flow::Switch) next = routine.switch_tables[op.target];
  const bool leaves = op.flow == Flow::Branch || op.flow == Flow::Switch ||
                      op.flow == Flow::Return || op.flow == Flow::Exit;
  if (op.guarded || !leaves) next.push_back(at + 1);
  return next;
}

std::vector<BasicBlock> split(const Routine& routine) {
  const auto count = static_cast<std::uint32_t>(routine.ops.size());
  std::vector<bool> starts(count + 1);
  starts[0] = true;
  for (std::uint32_t at = 0; at < count; ++at) {
    if (routine.ops[at].flow == Flow::Next) continue;
    starts[at + 1] = true;
    for (const std::uint32_t next : next_ops(routine, at)) {
      starts[next] = true;
    }
  }

  std::vector<BasicBlock> blocks;
  std::vector<std::uint32_t> block_of(count);
  for (std::uint32_t at = 0; at < count; ++at) {
    if (starts[at]) blocks.push_back({.first_op = at});
    blocks.back().end_op = at + 1;
    block_of[at] = static_cast<std::uint32_t>(blocks.size() - 1);
  }
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    for (const std::uint32_t next : next_ops(routine, blocks[block].end_op - 1)) {
      blocks[block].successors.push_back(block_of[next]);
      blocks[block_of[next]].predecessors.push_back(block);
    }
  }
  return blocks;
}

// Numbers the blocks in reverse post-order, from 1, and returns the reachable ones in that order.
std::vector<std::uint32_t> number(std::vector<BasicBlock>& blocks) {
  struct Visit {
    std::uint32_t block;
    std::size_t next_successor;
  };
  std::vector<std::uint32_t> finished;
  std::vector<bool> seen(blocks.size());
  std::vector<Visit> path = {{0, 0}};
  seen[0] = true;
  while (!path.empty()) {
    Visit& visit = path.back();
    const std::vector<std::uint32_t>& successors = blocks[visit.block].successors;
    if (visit.next_successor == successors.size()) {
      finished.push_back(visit.block);
      path.pop_back();
    } else if (const std::uint32_t next = successors[visit.next_successor++]; !seen[next]) {
      seen[next] = true;
      path.push_back({next, 0});
    }
  }
  std::reverse(finished.begin(), finished.end());
  for (std::uint32_t i = 0; i < finished.size(); ++i) {
    blocks[finished[i]].order = i + 1;
  }
  return finished;
}

// A loop is all that can reach a back edge to `header` without passing through the header.
void mark_loop(std::vector<BasicBlock>& blocks, std::uint32_t header) {
  const std::uint32_t loop = blocks[header].order;
  std::vector<std::uint32_t> pending = blocks[header].predecessors;
  std::erase_if(pending, [&](std::uint32_t block) { return blocks[block].order < loop; });
  if (pending.empty()) return;
  blocks[header].loops.push_back(loop);
  while (!pending.empty()) {
    BasicBlock& block = blocks[pending.back()];
    pending.pop_back();
    if (block.order < loop || (!block.loops.empty() && block.loops.back() == loop)) continue;
    block.loops.push_back(loop);
    pending.insert(pending.end(), block.predecessors.begin(), block.predecessors.end());
  }
}

}  // namespace

std::vector<BasicBlock> find_basic_blocks(const Routine& routine) {
  std::vector<BasicBlock> blocks = split(routine);
  for (const std::uint32_t block : number(blocks)) {
    mark_loop(blocks, block);
  }
  return blocks;
}

bool leads_to(const Routine& routine, const Op& from, const Op& to) {
  std::vector<bool> seen(routine.ops.size());
  std::vector<std::uint32_t> pending = next_ops(routine, &from - routine.ops.data());
  while (!pending.empty()) {
    const std::uint32_t at = pending.back();
    pending.pop_back();
    if (&routine.ops[at] == &to) return true;
    if (seen[at]) continue;
    seen[at] = true;
    std::ranges::copy(next_ops(routine, at), std::back_inserter(pending));
  }
  return false;
}

}  // namespace cudalabs::sim
