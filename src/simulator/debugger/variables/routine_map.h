// Ties the ops of a routine to the source: their scopes, and the lines at which a warp stops.
#pragma once

#include <map>
#include <vector>

#include "debugger/variables/debug_info.h"
#include "machine/program.h"

namespace cudalabs::sim {

class RoutineMap {
 public:
  // What happens when lanes come to an op.
  struct Spot {
    int scope = 0;
    int file = 0;
    int line = 0;                 // 0 if this is no place to stop at
    bool repeats_line = false;    // it is the branch back in a loop that is all on one line
    bool opens_scope = false;     // it is the first op of one or more
    int assigned = Scope::kNone;  // a register that is a variable's, by its number here
  };

  // Where a variable with Home::Register is.
  struct VariableRegister {
    Register place;
    int number = 0;
  };

  // `scopes` is null for a routine that was not built for the debugger.
  RoutineMap(const Routine& routine, const DebugInfo* info, const Scopes* scopes);

  [[nodiscard]] const Spot& spot(const Op& op) const { return spots_[&op - routine.ops.data()]; }
  [[nodiscard]] const std::vector<Spot>& spots() const { return spots_; }
  [[nodiscard]] const Op* first_op(const Scope& scope) const { return op_of(scope.first); }
  [[nodiscard]] const Op* end_op(const Scope& scope) const { return op_of(scope.end); }
  [[nodiscard]] SourceLine source_line(int file, int line) const;

  const Routine& routine;
  const DebugInfo* info;
  const Scopes& scopes;
  std::map<const SourceVariable*, VariableRegister> registers;

 private:
  [[nodiscard]] const Op* op_of(std::size_t instruction) const {
    return routine.ops.data() + routine.source.first_op_of[instruction];
  }
  void mark_scopes();
  void mark_lines();
  void mark_assignments();
  [[nodiscard]] bool is_loop_on_one_line(std::size_t first, std::size_t branch) const;

  std::vector<Spot> spots_;  // for each op
};

// The tables of all the modules, and the maps of the routines that a launch runs.
class RoutineMaps {
 public:
  explicit RoutineMaps(const std::map<const ptx::Module*, DebugInfo>& modules)
      : modules_(modules) {}

  const RoutineMap& of(const Routine& routine);

 private:
  const std::map<const ptx::Module*, DebugInfo>& modules_;
  std::map<const Routine*, RoutineMap> maps_;
};

}  // namespace cudalabs::sim
