#include "machine/pointer_sources.h"

#include <unordered_map>
#include <unordered_set>

namespace cudalabs::sim {
namespace {

class PointerTracer {
 public:
  explicit PointerTracer(const Routine& routine) {
    for (const Constant& constant : routine.constants) {
      constants_[constant.place.offset] = constant.bits;
    }
    for (const Op& op : routine.ops) {
      for (const Register& output : op.outputs()) {
        writers_.emplace(output.offset, &op);
      }
    }
  }

  [[nodiscard]] PointerSources sources_of(Register address) const {
    PointerSources sources;
    std::unordered_set<std::uint32_t> seen;
    for (std::vector<Register> pending = {address}; !pending.empty();) {
      const Register value = pending.back();
      pending.pop_back();
      // An index is narrower than a pointer.
      if (value.lane_bytes != sizeof(Address) || !seen.insert(value.offset).second) continue;
      if (value.is_constant) {
        const Address bits = constants_.at(value.offset);
        if (kBufferWindow.contains(bits)) sources.constants.insert(bits);
      }
      const auto [first, last] = writers_.equal_range(value.offset);
      for (auto writer = first; writer != last; ++writer) {
        follow(*writer->second, sources, pending);
      }
    }
    return sources;
  }

 private:
  static void follow(const Op& op, PointerSources& sources, std::vector<Register>& pending) {
    if (op.memory.is_kernel_argument) {
      if (ptx::bytes_of(op.type) != sizeof(Address)) return;
      for (int i = 0; i < op.out_count; ++i) {
        sources.arguments.insert(op.memory.offset + i * sizeof(Address));
      }
    } else if (op.dataflow == Dataflow::Memory) {
      sources.is_unknown |= ptx::bytes_of(op.type) == sizeof(Address);
    } else {
      sources.is_unknown |= op.dataflow == Dataflow::Merge;
      pending.insert(pending.end(), op.inputs().begin(), op.inputs().end());
    }
  }

  std::unordered_map<std::uint32_t, std::uint64_t> constants_;  // by offset, like the next
  std::unordered_multimap<std::uint32_t, const Op*> writers_;
};

}  // namespace

void trace_written_pointers(const Routine& routine, Program& program) {
  const PointerTracer tracer(routine);
  for (const Op& op : routine.ops) {
    const bool writes = op.dataflow == Dataflow::Memory && op.memory.kind != AccessKind::Load;
    if (writes && (op.memory.space == Space::Global || op.memory.space == Space::Generic))
      program.written_pointers.insert(tracer.sources_of(op.in[0]));
  }
}

}  // namespace cudalabs::sim
