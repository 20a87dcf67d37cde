#include "profiling/line_totals.h"

#include <algorithm>
#include <set>

#include "profiling/divergence.h"

namespace cudalabs::sim {
namespace {

void add_arithmetic(const Op& op, double warps, double threads, LineCosts& costs) {
  const double flops = op.op_class == OpClass::FloatMultiplyAdd ? 2 * threads : threads;
  if (op.type == Type::F64) {
    costs.fp64_instructions += warps;
    costs.fp64_flops += flops;
  } else if (op.type == Type::F32) {
    (op.op_class == OpClass::FloatFunction ? costs.special_instructions
                                           : costs.fp32_instructions) += warps;
    costs.fp32_flops += flops;
  } else {
    costs.fp16_instructions += warps;
    costs.fp16_flops += flops * ptx::bits_of(op.type) / 16;
  }
}

// The registers that hold an address with a variable index in it.
std::set<std::uint32_t> indexed_addresses(const Routine& routine) {
  std::set<std::uint32_t> written;
  std::set<std::uint32_t> indexed;
  for (const Op& op : routine.ops) {
    if (op.out_count == 0) continue;
    const auto variables = std::ranges::count(op.inputs(), false, &Register::is_constant);
    const bool inherits = std::ranges::any_of(
        op.inputs(), [&](const Register& input) { return indexed.contains(input.offset); });
    const bool changes = !written.insert(op.out[0].offset).second;
    if (variables > 1 || inherits || changes) indexed.insert(op.out[0].offset);
  }
  return indexed;
}

class LineTotals {
 public:
  LineTotals(const Grid& grid, const TrafficRecorder& traffic)
      : grid_(grid), traffic_(traffic), blamed_(find_branches_to_blame(grid)) {
    for (const Routine& routine : grid.program().routines) {
      add_routine(routine);
    }
  }

  std::map<std::pair<std::string, int>, LineCosts> lines;

 private:
  // A function of CUDA's has no lines of the user's, so its busiest caller takes its costs.
  struct Caller {
    SourceLine line;
    std::uint64_t calls = 0;
  };

  void add_routine(const Routine& routine) {
    const std::set<std::uint32_t> indexed = indexed_addresses(routine);
    count_new_values(routine);
    // ptxas finds registers for some arrays that the PTX keeps in local memory.
    const std::optional<ptx::Figures>& figures = grid_.program().figures;
    const bool has_stack = !figures || figures->stack_bytes != 0;
    for (const Op& op : routine.ops) {
      const OpState& state = grid_.state_of(op);
      if (state.warps == 0) continue;
      LineCosts& costs = costs_at(op, routine);
      costs += traffic_.costs_of(op);
      costs.divergent_branches += static_cast<double>(state.divergences);
      if (op.flow == Flow::Call) note_call(op, routine);
      if (op.unit != Unit::None) add_instruction(op, routine, costs);

      // An access that was never announced has stayed in the thread's own memory.
      const Space space = op.memory.space;
      if (has_stack && (space == Space::Local || space == Space::Generic) && op.memory.bytes != 0 &&
          op.in_count != 0 && state.threads != 0 && traffic_.site_of(op) == nullptr) {
        const auto requests = static_cast<double>(state.warps);
        costs.local_requests += requests;
        if (!indexed.contains(op.in[0].offset)) continue;
        costs.local_indexed_requests += requests;
        if (op.memory.kind == AccessKind::Load) costs.local_indexed_loads += requests;
      }
    }
  }

  void add_instruction(const Op& op, const Routine& routine, LineCosts& costs) {
    // A product that was fused into a multiply-add is left with no user.
    const bool is_fused = op.op_class == OpClass::FloatArithmetic && !op.result_is_used;
    if (op.op_class == OpClass::Move || is_fused) return;
    const OpState& state = grid_.state_of(op);
    const auto warps =
        static_cast<double>(state.warps - std::min(state.warps, traffic_.merges_of(op)));
    const double lanes = static_cast<double>(state.threads) / static_cast<double>(state.warps);
    const double threads = lanes * warps;
    costs.instructions += warps;
    costs.active_lanes += threads;

    switch (op.op_class) {
      case OpClass::Integer: costs.integer_instructions += warps; break;
      case OpClass::Widening: costs.widenings += warps; break;
      case OpClass::Narrowing: costs.narrowings += warps; break;
      case OpClass::FloatArithmetic:
      case OpClass::FloatMultiplyAdd:
      case OpClass::FloatDivision:
      case OpClass::FloatFunction: add_arithmetic(op, warps, threads, costs); break;
      default: break;
    }
    if (op.op_class == OpClass::FloatDivision && op.type == Type::F32) {
      add_reciprocals(op, warps, costs);
    }
    if (op.unit == Unit::Tensor) {
      const double flops = 2 * threads * op.mode;
      costs.tensor_instructions += warps;
      costs.tensor_flops += flops;
      costs.tensor_flops_as_fp16 += flops * routine.products[op.target].left.element.bits / 16;
    }

    // The count for a guarded op leaves out lanes that are there but fail the guard.
    if (op.guarded) costs.active_lanes += (lanes_before(op, routine) - lanes) * warps;
    if (const Op* branch = blamed_[op.index]) {
      const double present = op.guarded ? lanes_before(op, routine) : lanes;
      const double in_warp = std::min<double>(kWarpSize, grid_.shape().block.volume());
      LineCosts& culprit = costs_at(*branch, routine);
      culprit.diverged_instructions += warps;
      culprit.diverged_active_lanes += present * warps;
      culprit.diverged_idle_lanes += std::max(in_warp - present, 0.0) * warps;
    }
  }

  // A division multiplies by a reciprocal, which ptxas takes once for each value of the divisor.
  void add_reciprocals(const Op& division, double warps, LineCosts& costs) {
    double& values = new_values_[division.in[1].offset];
    const double reciprocals = std::min(warps, values);
    values -= reciprocals;
    costs.special_instructions += reciprocals;
    costs.fp32_instructions -= reciprocals;
  }

  void count_new_values(const Routine& routine) {
    new_values_.clear();
    for (const Op& op : routine.ops) {
      for (const Register& output : op.outputs()) {
        new_values_[output.offset] += static_cast<double>(grid_.state_of(op).warps);
      }
    }
  }

  // The mean number of lanes at the last op before this one that has no guard.
  [[nodiscard]] double lanes_before(const Op& op, const Routine& routine) const {
    const Op* earlier = &op;
    while (earlier != routine.ops.data() &&
           (earlier->guarded || grid_.state_of(*earlier).warps == 0)) {
      --earlier;
    }
    const OpState& state = grid_.state_of(*earlier);
    return static_cast<double>(state.threads) / static_cast<double>(state.warps);
  }

  void note_call(const Op& call, const Routine& routine) {
    const auto callee = grid_.program().routine_at.find(routine.calls[call.target].callee);
    if (callee == grid_.program().routine_at.end()) return;
    Caller& caller = callers_[callee->second];
    const std::uint64_t calls = grid_.state_of(call).warps;
    if (calls > caller.calls) caller = {line_of(call, routine), calls};
  }

  SourceLine line_of(const Op& op, const Routine& routine) {
    const Site* site = traffic_.site_of(op) != nullptr ? traffic_.site_of(op) : op.site;
    return site->line.line != 0 ? site->line : callers_[&routine].line;
  }

  LineCosts& costs_at(const Op& op, const Routine& routine) {
    const SourceLine line = line_of(op, routine);
    return lines[{line.file, line.line}];
  }

  const Grid& grid_;
  const TrafficRecorder& traffic_;
  std::vector<const Op*> blamed_;
  std::map<const Routine*, Caller> callers_;
  std::map<std::uint32_t, double> new_values_;  // how often each register was written
};

}  // namespace

std::map<std::pair<std::string, int>, LineCosts> costs_by_line(const Grid& grid,
                                                               const TrafficRecorder& traffic) {
  return LineTotals(grid, traffic).lines;
}

}  // namespace cudalabs::sim
