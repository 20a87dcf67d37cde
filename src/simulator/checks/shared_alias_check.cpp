#include "checks/shared_alias_check.h"

#include "checks/wording.h"
#include "report/text.h"

namespace cudalabs::sim {

SharedAliasCheck::SharedAliasCheck(const Program& program, LaunchFindings& findings)
    : program_(program), findings_(findings), names_(program.ops.size()) {
  for (const Routine& routine : program.routines) {
    trace_names(routine);
  }
}

void SharedAliasCheck::trace_names(const Routine& routine) {
  std::map<std::uint32_t, Names> in_register;
  for (const Constant& constant : routine.constants) {
    if (constant.dynamic_shared_name)
      in_register[constant.place.offset] = Names{1} << *constant.dynamic_shared_name % 32;
  }
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const Op& op : routine.ops) {
      if (op.dataflow == Dataflow::Memory) {
        names_[op.index] = in_register[op.in[0].offset];
        continue;
      }
      for (const Register input : op.inputs()) {
        for (const Register output : op.outputs()) {
          const Names both = in_register[output.offset] | in_register[input.offset];
          has_changed |= std::exchange(in_register[output.offset], both) != both;
        }
      }
    }
  }
}

void SharedAliasCheck::block_started(const Block& block) {
  if (block.slot >= blocks_.size()) blocks_.resize(block.slot + 1);
  blocks_[block.slot].clear();
}

void SharedAliasCheck::accessed(const Access& access) {
  if (access.buffer.kind != BufferKind::DynamicShared) return;
  std::vector<Byte>& bytes = blocks_[access.step.warp->block->slot];
  bytes.resize(access.buffer.size);
  const Names name = std::has_single_bit(names_[access.op.index]) ? names_[access.op.index] : 0;
  const Site* site = &access.step.frame->user_site(access.op);
  for (const int lane : EachLane(access.lanes())) {
    for (Byte& byte : std::span(bytes).subspan(access.offset_of(lane), access.op.memory.bytes)) {
      if (access.op.memory.kind != AccessKind::Store) {
        if ((byte.lost_under & name) != 0) report(access, lane, byte);
        byte.unread_under = 0;
      } else {
        const Names lost = name != 0 ? (byte.lost_under | byte.unread_under) & ~name : 0;
        byte = {name, lost, name, site};
      }
    }
  }
}

void SharedAliasCheck::report(const Access& access, int lane, const Byte& byte) {
  const Site& read_at = access.step.frame->user_site(access.op);
  auto* entry =
      findings_.add(Kind::SharedAlias, *byte.written_at, *access.step.warp, lane_bit(lane));
  if (entry == nullptr) return;
  const auto name_of = [&](Names name) {
    return variable_name(program_.dynamic_shared_names[std::countr_zero(name)]);
  };
  const std::string writer = name_of(byte.written_under);
  const std::string reader = name_of(names_[access.op.index]);
  entry->finding.severity = Severity::Warning;
  entry->finding.message = text("this write to ", writer, " overwrites ", reader,
                                ": all extern __shared__ arrays start at the same address");
  entry->finding.notes.push_back(
      {read_at.line, text(thread_name(access.step, lane), " looks for the lost value here")});
  entry->advice = text("Declare only one, and make ", writer, " a pointer to the end of ", reader,
                       ". The launch must ask for the bytes of both.");
}

}  // namespace cudalabs::sim
