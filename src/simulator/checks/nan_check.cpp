#include "checks/nan_check.h"

#include <cstdio>
#include <set>

#include "checks/wording.h"
#include "machine/instructions/narrow_floats.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

// Registers have no types. Arithmetic on 16 and 32 bits makes only one NaN of each width.
bool holds_nan(const Step& step, Register which, int lane) {
  const std::uint64_t bits = step.bits(which, lane);
  if (which.lane_bytes == 8) return std::isnan(from_bits<double>(bits));
  return std::isnan(from_bits<float>(bits)) || (bits & 0xFFFF) == kHalfNan ||
         bits >> 16 == kHalfNan;
}

bool stores_nan(const Access& access, Register value, int lane) {
  const Type type = access.op.type;
  const std::uint64_t bits = access.step.bits(value, lane);
  if (type == Type::F64 || type == Type::B64) return std::isnan(from_bits<double>(bits));
  if (ptx::bytes_of(type) == 2) return (bits & 0xFFFF) == kHalfNan;
  if (type == Type::F32) return std::isnan(from_bits<float>(bits));
  return ptx::bytes_of(type) == 4 && bits >> 16 == kHalfNan;
}

std::string list_of(const std::vector<double>& numbers) {
  std::string list;
  for (const double number : numbers) {
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%g", number);
    list += (list.empty() ? "" : " and ") + std::string(digits.data());
  }
  return list;
}

bool has_infinity(const std::vector<double>& numbers) {
  return std::ranges::any_of(numbers, [](double number) { return std::isinf(number); });
}

// log(x) computes x * inf + inf, which is its result for a negative x.
bool is_logarithms_last_step(const Op& op, const std::vector<double>& inputs) {
  return inputs.size() == 3 && std::isinf(inputs[1]) && op.in[1].offset == op.in[2].offset;
}

}  // namespace

NanCheck::Origin NanCheck::origin_of(const Op& op, const Step& step, int lane, int shift) {
  Origin origin = {&step.frame->user_site(op), step.warp->block->index, step.warp->thread(lane)};
  for (const Register input : op.inputs()) {
    origin.inputs.push_back(float_value(step.bits(input, lane) >> shift, op.type));
  }
  return origin;
}

void NanCheck::made_infinity(const Op& op, const Step& step, int lane, int shift) {
  if (!first_overflow_of_block_ || first_overflow_of_block_->block != step.warp->block->index)
    first_overflow_of_block_ = origin_of(op, step, lane, shift);
}

void NanCheck::made_nan(const Op& op, const Step& step, int lane, int shift) {
  if (has_reported_ || makers_.contains(&op) || step.frame->in_library(op)) return;
  MadeNan made = {.origin = origin_of(op, step, lane, shift), .order = makers_.size()};
  const std::vector<double>& inputs = made.origin.inputs;
  made.is_logarithm = is_logarithms_last_step(op, inputs);
  // For 0 the logarithm drops this NaN and gives minus infinity.
  if (made.is_logarithm && inputs[0] == 0) return;
  if (makers_.empty()) grid_.watch_accesses(*this);
  if (!made.is_logarithm && has_infinity(made.origin.inputs) && first_overflow_of_block_ &&
      first_overflow_of_block_->block == made.origin.block) {
    made.overflow = first_overflow_of_block_;
  }
  makers_.emplace(&op, std::move(made));
}

// Follows the NaN back through the registers that still hold one. If the trail ends in memory or in
// an earlier round of a loop, the first NaN of the launch is the best guess.
const NanCheck::MadeNan* NanCheck::trace(const Step& step, int lane, Register stored) const {
  const MadeNan* found = nullptr;
  const auto consider = [&](const MadeNan& made) {
    if (found == nullptr || made.order < found->order) found = &made;
  };
  bool is_spelled_out = false;
  std::set<std::uint32_t> seen;
  for (std::vector<Register> pending = {stored}; !pending.empty();) {
    const Register value = pending.back();
    pending.pop_back();
    if (!holds_nan(step, value, lane) || !seen.insert(value.offset).second) continue;
    is_spelled_out |= value.is_constant;
    for (const Op& op : step.frame->routine->ops) {
      if (std::ranges::count(op.outputs(), value.offset, &Register::offset) == 0) continue;
      if (const auto maker = makers_.find(&op); maker != makers_.end()) consider(maker->second);
      if (op.dataflow != Dataflow::Memory)
        pending.insert(pending.end(), op.inputs().begin(), op.inputs().end());
    }
  }
  if (found != nullptr || is_spelled_out) return found;
  for (const auto& [op, made] : makers_) {
    consider(made);
  }
  return found;
}

void NanCheck::accessed(const Access& access) {
  if (has_reported_ || access.op.memory.kind == AccessKind::Load || access.buffer.is_shared())
    return;
  for (const Register value : access.op.inputs().subspan(1)) {
    for (const int lane : EachLane(access.lanes())) {
      if (!stores_nan(access, value, lane)) continue;
      // Tracing is slow, and only a new maker can change what it finds.
      if (std::exchange(makers_when_traced_[&access.op], makers_.size()) == makers_.size()) return;
      if (const MadeNan* made = trace(access.step, lane, value)) report(*made, access, lane);
      return;
    }
  }
}

void NanCheck::report(const MadeNan& made, const Access& access, int lane) {
  has_reported_ = true;
  const Origin& first = made.overflow ? *made.overflow : made.origin;
  auto& entry = *findings_.add(Kind::NotANumber, *first.site, *access.step.warp, lane_bit(lane));
  Finding& finding = entry.finding;
  finding.severity = Severity::Warning;
  const auto thread_of = [&](const Origin& origin) {
    return thread_name(grid_, origin.block, origin.thread);
  };
  const std::string making =
      text(thread_of(made.origin), " makes a NaN (not a number) from ",
           made.is_logarithm ? "the logarithm of a negative number" : list_of(made.origin.inputs));
  finding.message = making;
  entry.advice =
      "A NaN spreads to every result that uses it. Look for 0 / 0, a root or a logarithm of a "
      "negative number, or infinities that cancel, as in a row whose scores are all -INFINITY.";
  if (made.overflow) {
    finding.message =
        thread_of(first) + " overflows or divides by zero, and the infinity becomes a NaN";
    finding.notes.push_back({made.origin.site->line, making + " here"});
    entry.advice =
        "Keep the values in range: expf overflows above 88.7, so subtract the largest argument "
        "first, and a half overflows above 65504. Guard a divisor that can be 0.";
  }
  const auto offset = static_cast<std::int64_t>(access.offset_of(lane));
  finding.notes.push_back(
      {access.step.frame->user_site(access.op).line,
       text("it is written to ", element_name(grid_, access.buffer, offset, access.op), " here")});
}

}  // namespace cudalabs::sim
