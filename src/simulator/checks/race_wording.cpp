#include "checks/race_wording.h"

#include "checks/wording.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

std::string_view cure_for(const Access& access, const Rival& rival) {
  const Warp& warp = *access.step.warp;
  const MemoryDetails& memory = access.op.memory;
  if (rival.lacks_only_a_fence) {
    return "The reader has seen the flag, but may still find an old copy of the data in its cache. "
           "Put __threadfence() between seeing the flag and reading the data.";
  }
  if ((memory.block_scope || rival.block_scope) && rival.block != warp.block->index) {
    return "An atomic of block scope, such as atomicAdd_block, is atomic only among the threads of "
           "one block. Use the plain form, such as atomicAdd, for memory that blocks share.";
  }
  if ((memory.kind == AccessKind::Load && rival.kind == AccessKind::Atomic) ||
      (memory.kind == AccessKind::Atomic && rival.kind == AccessKind::Load)) {
    return "A plain read is not part of the atomic, so the value can change between the two. Let "
           "one atomic do both, as atomicMax does, or use the value that the atomic returns. To "
           "read the final value, wait for __syncthreads() within a block, or for the next kernel.";
  }
  if (access.op.memory.kind == AccessKind::Store && rival.kind == AccessKind::Store) {
    return "Which value stays is a matter of luck. Give each thread an element of its own, or "
           "combine the values with an atomic.";
  }
  if (rival.block != warp.block->index) {
    return "Blocks run in any order, and __syncthreads() works only within one. Write to a second "
           "buffer, "
           "use an atomic, or finish this step in one kernel and do the next in another.";
  }
  if (access.pattern->highest == access.pattern->lowest && lane_count(access.lanes()) > 1 &&
      access.op.memory.kind == AccessKind::Store) {
    return "All these threads update one place, so updates are lost. Use an atomic, such as "
           "atomicAdd.";
  }
  if (!access.buffer.is_shared()) {
    return "Threads run in any order. Write the results to a second buffer, or use an atomic if "
           "they "
           "must share an element. Within one block, __syncthreads() between the two also orders "
           "them.";
  }
  if (access.op.memory.is_volatile && rival.thread / kWarpSize == warp.index) {
    return "The lanes of a warp need not run in step, and volatile does not make them. Put "
           "__syncwarp() between the two.";
  }
  return "Put __syncthreads() between the two. If they are in one statement, read into a variable, "
         "synchronise, and then write.";
}

}  // namespace

void describe_race(LaunchFindings::Entry& entry, const Access& access, int lane,
                   const Rival& rival) {
  const std::string other = thread_name(*access.step.grid, rival.block, rival.thread);
  const auto offset = static_cast<std::int64_t>(access.offset_of(lane));
  entry.finding.message =
      text(thread_name(access.step, lane), " ", verb_for(access.op.memory.kind), " ",
           element_name(*access.step.grid, access.buffer, offset, access.op), ", which ", other,
           " ", verb_for(rival.kind), ", and nothing orders the two");
  entry.finding.notes.push_back(
      {rival.site->line, text(other, " ", verb_for(rival.kind), " it here")});
  add_history(entry.finding, access.buffer);
  entry.advice = cure_for(access, rival);
  entry.first.address = access.buffer.address + offset;
  entry.rival = {rival.block, rival.thread, entry.first.address};
}

}  // namespace cudalabs::sim
