#include "machine/fusion.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace cudalabs::sim {
namespace {

// An instruction that names a register, and the operand in which it does.
struct Mention {
  std::size_t instruction;
  std::size_t operand;
};

bool is_fusible(const ptx::Instruction& instruction) {
  if (instruction.guard || instruction.modifiers.empty()) return false;
  const std::optional<ptx::Type> type = ptx::parse_type(instruction.modifiers.back());
  const std::size_t allowed = instruction.modifiers.front() == "ftz" ? 2 : 1;
  return type && ptx::is_float(*type) && instruction.modifiers.size() == allowed;
}

class FusionFinder {
 public:
  explicit FusionFinder(const ptx::Function& function) : instructions_(function.instructions) {
    for (const auto& [name, instruction] : function.labels) {
      run_starts_.insert(instruction);
    }
    for (std::size_t at = 0; at < instructions_.size(); ++at) {
      if (instructions_[at].opcode == "bra") run_starts_.insert(at + 1);
      for (std::size_t operand = 0; operand < instructions_[at].operands.size(); ++operand) {
        note_mentions(instructions_[at].operands[operand], {at, operand});
      }
    }
  }

  std::map<std::size_t, ptx::Instruction> find() {
    for (std::size_t at = 0; at < instructions_.size(); ++at) {
      const ptx::Instruction& product = instructions_[at];
      if (product.opcode != "mul" || product.operands.size() != 3 || !is_fusible(product)) continue;
      std::vector<Sum> sums;
      if (!collect_sums(at, at, false, sums)) continue;
      for (const Sum& sum : sums) {
        // Of two products in one sum, the first is fused and the second rounded.
        if (sum.use.operand == 1 || !fusions_.contains(sum.use.instruction))
          fusions_[sum.use.instruction] = fuse(product, sum);
      }
    }
    return fusions_;
  }

 private:
  struct Sum {
    Mention use;
    bool is_negated;  // on its way from the multiplication
  };

  void note_mentions(const ptx::Operand& operand, Mention mention) {
    const bool is_written = mention.operand == 0 && operand.form != ptx::Operand::Form::Address;
    if (!operand.name.empty()) (is_written ? writes_ : reads_)[operand.name].push_back(mention);
    for (const ptx::Operand& element : operand.elements) {
      note_mentions(element, mention);
    }
  }

  // Follows the result of `source`. False if anything but a sum needs the product, since ptxas
  // then keeps the multiplication and fuses nothing.
  bool collect_sums(std::size_t product, std::size_t source, bool is_negated,
                    std::vector<Sum>& sums) {
    const std::string& result = instructions_[source].operands[0].name;
    if (writes_[result].size() != 1) return false;
    for (const Mention use : reads_[result]) {
      const ptx::Instruction& user = instructions_[use.instruction];
      if (user.guard || user.modifiers != instructions_[product].modifiers) return false;
      if (user.opcode == "neg" && use.instruction > source) {
        if (!collect_sums(product, use.instruction, !is_negated, sums)) return false;
        continue;
      }
      const bool is_sum = (user.opcode == "add" || user.opcode == "sub") &&
                          user.operands.size() == 3 &&
                          user.operands[1].name != user.operands[2].name;
      if (!is_sum || !can_reach(product, use.instruction)) return false;
      sums.push_back({use, is_negated});
    }
    return true;
  }

  // ptxas fuses only within a straight run of code. The factors' registers must still hold them.
  bool can_reach(std::size_t product, std::size_t sum) {
    const auto next_run = run_starts_.upper_bound(product);
    if (sum < product || (next_run != run_starts_.end() && *next_run <= sum)) return false;
    const auto is_between = [&](const Mention& write) {
      return product <= write.instruction && write.instruction < sum;
    };
    const std::vector<ptx::Operand>& operands = instructions_[product].operands;
    return std::ranges::none_of(writes_[operands[1].name], is_between) &&
           std::ranges::none_of(writes_[operands[2].name], is_between);
  }

  [[nodiscard]] ptx::Instruction fuse(const ptx::Instruction& product, const Sum& sum) const {
    ptx::Instruction fused = instructions_[sum.use.instruction];
    const bool subtracts = fused.opcode == "sub";
    const bool product_is_first = sum.use.operand == 1;
    ptx::Operand addend = fused.operands[product_is_first ? 2 : 1];
    addend.negated = subtracts && product_is_first;
    ptx::Operand factor = product.operands[1];
    factor.negated = sum.is_negated != (subtracts && !product_is_first);
    fused.opcode = "fma";
    fused.operands = {fused.operands[0], factor, product.operands[2], addend};
    return fused;
  }

  const std::vector<ptx::Instruction>& instructions_;
  std::set<std::size_t> run_starts_;
  std::unordered_map<std::string, std::vector<Mention>> reads_;
  std::unordered_map<std::string, std::vector<Mention>> writes_;
  std::map<std::size_t, ptx::Instruction> fusions_;
};

}  // namespace

std::map<std::size_t, ptx::Instruction> find_fusions(const ptx::Function& function) {
  return FusionFinder(function).find();
}

}  // namespace cudalabs::sim
