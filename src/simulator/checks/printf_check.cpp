#include "checks/printf_check.h"

#include <map>

#include "report/text.h"

namespace cudalabs::sim {
namespace {

struct StoredArgument {
  int bytes;
  bool may_be_two;  // the compiler stores two neighbouring constants at once
};

bool is_literal(const Routine& routine, Register value) {
  return value.is_constant || std::ranges::any_of(routine.ops, [&](const Op& op) {
           return op.out_count == 1 && op.out[0].offset == value.offset && op.in_count > 0 &&
                  (op.dataflow == Dataflow::Merge ||
                   (op.dataflow == Dataflow::Copy && op.in[0].is_constant));
         });
}

// The arguments are stored just before the call, so the registers still hold their addresses.
std::map<Address, StoredArgument> arguments_of(const Op& call, const Step& step, int lane) {
  const Routine& routine = *step.frame->routine;
  std::map<Address, StoredArgument> stored;
  for (const Op* op = &call; op != routine.ops.data() && !op->joins;) {
    --op;
    if (op->run == call.run) break;
    if (op->dataflow != Dataflow::Memory || op->memory.kind != AccessKind::Store) continue;
    const int bytes = ptx::bytes_of(op->type);
    for (int i = 1; i < op->in_count; ++i) {
      const Address address = step.bits(op->in[0], lane) + op->memory.offset + (i - 1) * bytes;
      stored.try_emplace(
          address, StoredArgument{bytes, op->type != Type::F64 && is_literal(routine, op->in[i])});
    }
  }
  return stored;
}

}  // namespace

void PrintfCheck::formatted(const Op& op, const Step& step, int lane,
                            std::span<const FormatUse> uses) {
  if (uses.empty() || step.frame->in_library(op) || !checked_.insert(&op).second) return;
  if (const auto unknown = std::ranges::find(uses, 0, &FormatUse::bytes); unknown != uses.end()) {
    report(op, step, lane,
           text("a kernel prints ", unknown->conversion,
                " as it stands, since it cannot take a precision from the arguments"));
    return;
  }
  const std::map<Address, StoredArgument> stored = arguments_of(op, step, lane);
  // Otherwise the arguments were stored somewhere else, and nothing is known about them.
  if (uses.front().address != 0 && !stored.contains(uses.front().address)) return;

  Address end_of_previous = uses.front().address;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    const FormatUse& use = uses[i];
    const auto given = stored.lower_bound(end_of_previous);
    const std::string name = text("conversion ", i + 1, " of this format, ", use.conversion, ",");
    if (use.address == 0 || given == stored.end() || given->first > end_of_previous + 4) {
      report(op, step, lane, name + " has no argument");
      return;
    }
    const StoredArgument& argument = given->second;
    if (argument.bytes > use.bytes && argument.may_be_two && i + 1 < uses.size() &&
        uses[i + 1].bytes == use.bytes) {
      ++i;
    } else if (argument.bytes != use.bytes) {
      report(op, step, lane,
             text(name, " takes ", use.bytes, " bytes, but its argument has ", argument.bytes));
      return;
    }
    end_of_previous = given->first + argument.bytes;
  }
}

void PrintfCheck::report(const Op& op, const Step& step, int lane, const std::string& problem) {
  auto* entry =
      findings_.add(Kind::PrintfFormat, step.frame->user_site(op), *step.warp, lane_bit(lane));
  if (entry == nullptr) return;
  entry->finding.severity = Severity::Warning;
  entry->finding.message = problem;
  entry->advice =
      "A kernel's printf packs its arguments, so one wrong size also spoils those after it. Use %d "
      "for an int, %f for a float or a double, %p for a pointer, and %lld or %llu for 64 bits, "
      "such as a size_t.";
}

}  // namespace cudalabs::sim
