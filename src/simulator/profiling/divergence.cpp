#include "profiling/divergence.h"

#include <map>
#include <set>

#include "machine/control_flow.h"

namespace cudalabs::sim {
namespace {

// Follows the paths from `fork` as the machine does, the one furthest behind first, until one is
// left.
std::set<std::uint32_t> blocks_before_meeting(const Routine& routine,
                                              const std::vector<BasicBlock>& blocks,
                                              const BasicBlock& fork) {
  std::set<std::uint32_t> passed;
  std::map<std::uint32_t, std::uint32_t> paths;  // the next block of each, by its rank
  const auto follow = [&](const BasicBlock& from) {
    for (const std::uint32_t next : from.successors) {
      if (!passed.contains(next)) paths[routine.ops[blocks[next].first_op].rank] = next;
    }
  };
  follow(fork);
  while (paths.size() > 1) {
    const std::uint32_t next = paths.begin()->second;
    paths.erase(paths.begin());
    passed.insert(next);
    follow(blocks[next]);
  }
  return passed;
}

// Gives each op to the branch before it at which lanes have parted most often.
class BranchBlamer {
 public:
  explicit BranchBlamer(const Grid& grid) : blamed(grid.program().ops.size()), grid_(grid) {}

  void follow_branches(const Routine& routine) {
    const std::vector<BasicBlock> blocks = find_basic_blocks(routine);
    for (const BasicBlock& fork : blocks) {
      const Op* branch = &routine.ops[fork.end_op - 1];
      if (partings(branch) == 0) continue;
      for (const std::uint32_t block : blocks_before_meeting(routine, blocks, fork)) {
        for (std::uint32_t at = blocks[block].first_op; at < blocks[block].end_op; ++at) {
          blame(branch, routine.ops[at]);
        }
      }
    }
  }

  // A function that is called on one side of a branch runs with that side's lanes.
  void follow_calls(const Routine& routine) {
    for (const Op& call : routine.ops) {
      const Op* branch = blamed[call.index];
      if (call.flow != Flow::Call || branch == nullptr) continue;
      const auto callee = grid_.program().routine_at.find(routine.calls[call.target].callee);
      if (callee == grid_.program().routine_at.end()) continue;
      for (const Op& op : callee->second->ops) {
        blame(branch, op);
      }
    }
  }

  std::vector<const Op*> blamed;

 private:
  [[nodiscard]] std::uint64_t partings(const Op* branch) const {
    return branch == nullptr ? 0 : grid_.state_of(*branch).divergences;
  }

  void blame(const Op* branch, const Op& op) {
    if (partings(branch) > partings(blamed[op.index])) blamed[op.index] = branch;
  }

  const Grid& grid_;
};

}  // namespace

std::vector<const Op*> find_branches_to_blame(const Grid& grid) {
  BranchBlamer blamer(grid);
  for (const Routine& routine : grid.program().routines) {
    blamer.follow_branches(routine);
    blamer.follow_calls(routine);
  }
  return blamer.blamed;
}

}  // namespace cudalabs::sim
