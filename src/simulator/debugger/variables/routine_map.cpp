#include "debugger/variables/routine_map.h"

#include <algorithm>
#include <set>
#include <utility>

#include "debugger/variables/promotion.h"
#include "report/source_files.h"

namespace cudalabs::sim {
namespace {

const Scopes& no_scopes() {
  static const auto& none = *new Scopes;  // kernels may run after static destructors
  return none;
}

// A variable's own register is written by an assignment, which is a real step.
bool only_makes_constant(const ptx::Instruction& instruction) {
  using Form = ptx::Operand::Form;
  if (instruction.opcode != "mov" || instruction.operands.size() != 2) return false;
  const Form source = instruction.operands[1].form;
  const bool is_number =
      source == Form::Integer || source == Form::Float32 || source == Form::Float64;
  return is_number && !is_promoted(instruction.operands[0].name);
}

// nvcc shares a constant between the statements of a block. It may make it just before a later one,
// but still gives it the line of the first. So a visit to a line that does no more is not a step.
std::vector<bool> find_stray_constants(const std::vector<ptx::Instruction>& instructions) {
  std::vector<bool> is_stray;
  for (auto first = instructions.begin(); first != instructions.end();) {
    const auto end = std::find_if(first, instructions.end(), [&](const ptx::Instruction& next) {
      return next.location != first->location;
    });
    is_stray.insert(is_stray.end(), end - first, std::all_of(first, end, only_makes_constant));
    first = end;
  }
  return is_stray;
}

}  // namespace

RoutineMap::RoutineMap(const Routine& of, const DebugInfo* tables, const Scopes* own_scopes)
    : routine(of),
      info(tables),
      scopes(own_scopes != nullptr ? *own_scopes : no_scopes()),
      spots_(of.ops.size()) {
  if (scopes.empty()) return;
  mark_scopes();
  mark_lines();
  mark_assignments();
}

SourceLine RoutineMap::source_line(int file, int line) const {
  const std::map<int, std::string>& files = routine.source.module->files;
  const auto found = files.find(file);
  if (found == files.end() || classify_file(found->second) != FileOwner::User) return {};
  return {found->second, line};
}

void RoutineMap::mark_scopes() {
  const std::vector<std::uint32_t>& first_op_of = routine.source.first_op_of;
  for (std::size_t number = 0; number < scopes.size(); ++number) {
    const Scope& scope = scopes[number];
    spots_[first_op_of[scope.first]].opens_scope = true;
    for (std::size_t op = first_op_of[scope.first]; op < first_op_of[scope.end]; ++op) {
      spots_[op].scope = static_cast<int>(number);
    }
  }
}

void RoutineMap::mark_lines() {
  const ptx::Function& function = *routine.source.function;
  const std::vector<std::uint32_t>& first_op_of = routine.source.first_op_of;
  const std::vector<bool> is_stray = find_stray_constants(function.instructions);
  int previous = ptx::Location::kNone;
  for (std::size_t at = 0; at < function.instructions.size(); ++at) {
    const ptx::Instruction& instruction = function.instructions[at];
    const bool is_new_location =
        std::exchange(previous, instruction.location) != instruction.location;
    if (instruction.location == ptx::Location::kNone || is_stray[at]) continue;
    Spot& spot = spots_[first_op_of[at]];
    if (instruction.opcode == "bra") {
      const auto target = function.labels.find(instruction.operands.at(0).name);
      spot.repeats_line =
          target != function.labels.end() && is_loop_on_one_line(target->second, at);
      // A jump that belongs to no statement seems to be on the line of whatever is above it.
      if (!is_new_location) continue;
    }
    // Column 0 is a function's preamble, in which its parameters have no values yet.
    const ptx::Location& location = function.locations[instruction.location];
    if (instruction.location_is_approximate || location.column == 0) continue;
    spot.file = location.file;
    spot.line = source_line(location.file, location.line).line;
  }
}

// A loop with only one column is the compiler's own, such as one that clears an array.
bool RoutineMap::is_loop_on_one_line(std::size_t first, std::size_t branch) const {
  const ptx::Function& function = *routine.source.function;
  const auto function_of = [&](std::size_t instruction) {
    return scopes[spots_[routine.source.first_op_of[instruction]].scope].function;
  };
  std::set<int> lines;
  std::set<int> columns;
  for (std::size_t at = first; at <= branch && lines.size() < 2; ++at) {
    const int location = function.instructions[at].location;
    if (location == ptx::Location::kNone || function_of(at) != function_of(branch)) continue;
    lines.insert(function.locations[location].line);
    columns.insert(function.locations[location].column);
  }
  return lines.size() == 1 && columns.size() > 1;
}

void RoutineMap::mark_assignments() {
  std::map<std::uint32_t, int> numbers;  // by the register's offset
  for (const Scope& scope : scopes) {
    for (const SourceVariable& variable : scope.variables) {
      const auto found = routine.source.registers.find(variable.symbol);
      if (found == routine.source.registers.end()) continue;
      const int next = static_cast<int>(numbers.size());
      const int number = numbers.try_emplace(found->second.offset, next).first->second;
      registers[&variable] = {found->second, number};
    }
  }
  for (std::size_t at = 0; at < spots_.size(); ++at) {
    const Op& op = routine.ops[at];
    const auto found = op.out_count == 1 ? numbers.find(op.out[0].offset) : numbers.end();
    if (found != numbers.end()) spots_[at].assigned = found->second;
  }
}

const RoutineMap& RoutineMaps::of(const Routine& routine) {
  if (const auto known = maps_.find(&routine); known != maps_.end()) return known->second;
  const DebugInfo* info = nullptr;
  const Scopes* scopes = nullptr;
  if (const auto module = modules_.find(routine.source.module); module != modules_.end()) {
    info = &module->second;
    const auto function = info->functions.find(routine.source.function);
    if (function != info->functions.end()) scopes = &function->second;
  }
  return maps_.try_emplace(&routine, routine, info, scopes).first->second;
}

}  // namespace cudalabs::sim
