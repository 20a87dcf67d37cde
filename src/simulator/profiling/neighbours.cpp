#include "profiling/neighbours.h"

#include <map>
#include <set>

namespace cudalabs::sim {

std::vector<std::vector<std::int64_t>> find_neighbours(const Program& program) {
  std::vector<std::vector<std::int64_t>> neighbours(program.ops.size());
  // The accesses since the last branch or barrier, by their kind and address register.
  std::map<std::pair<AccessKind, std::uint32_t>, std::vector<const Op*>> groups;
  const auto close_groups = [&] {
    for (const auto& [key, ops] : groups) {
      std::set<std::int64_t> offsets;
      for (const Op* op : ops) {
        offsets.insert(static_cast<std::int64_t>(op->memory.offset));
      }
      for (const Op* op : ops) {
        const auto own = static_cast<std::int64_t>(op->memory.offset);
        const auto end = offsets.lower_bound(own + kWidestAccess);
        for (auto other = offsets.upper_bound(own - kWidestAccess); other != end; ++other) {
          if (*other != own) neighbours[op->index].push_back(*other - own);
        }
      }
    }
    groups.clear();
  };

  for (const Op* op : program.ops) {
    if (op->joins || op->flow == Flow::Barrier) close_groups();
    const MemoryDetails& memory = op->memory;
    if (memory.bytes != 0 && op->in_count != 0 && !memory.is_volatile && !memory.is_atomic)
      groups[{memory.kind, op->in[0].offset}].push_back(op);
  }
  close_groups();
  return neighbours;
}

}  // namespace cudalabs::sim
