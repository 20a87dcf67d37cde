#include "checks/undefined_values.h"

#include "checks/detours.h"
#include "checks/unwritten_memory.h"
#include "checks/wording.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

// Bounds the memory of a kernel that reads padding for a long time. Later values are not followed.
constexpr std::size_t kMaxOrigins = 1 << 21;

// The time that tracing an op takes, in the units of Op::cost.
constexpr std::uint32_t kTracingCost = 15;

bool starts_product(const Op& op) {
  return op.dataflow == Dataflow::Product || op.feeds == Feeds::Product;
}

}  // namespace

void UndefinedValues::accessed(const Access& access) {
  const AccessKind kind = access.op.memory.kind;
  if (kind == AccessKind::Store) {
    mark_written(access);
    if (access.step.warp->traced) check_store(access);
    return;
  }
  if (is_surely_written(access)) return;
  if (kind == AccessKind::Load) {
    check_load(access);
  } else {
    check_atomic(access);
  }
}

std::optional<Undefined> UndefinedValues::start_following(const Origin& origin, const Step& step,
                                                          int lane) {
  if (step.frame->in_library(*origin.op) || origins_.size() == kMaxOrigins) return std::nullopt;
  if (reported_.contains(origin.site)) {  // only the count of threads is still wanted
    findings_.add(origin.kind(), *origin.site, *step.warp, lane_bit(lane));
    return std::nullopt;
  }
  origins_.push_back(origin);
  return Undefined{static_cast<std::uint32_t>(origins_.size() - 1), false};
}

void UndefinedValues::check_load(const Access& access) {
  const Op& op = access.op;
  const std::uint64_t element_bytes = ptx::bytes_of(op.type);
  for (const int lane : EachLane(access.lanes())) {
    for (int i = 0; i < op.out_count; ++i) {
      const std::uint64_t offset = access.offset_of(lane) + i * element_bytes;
      if (is_unwritten(access.buffer, offset, element_bytes))
        mark_read(access, op.out[i], lane, offset);
    }
  }
}

void UndefinedValues::mark_read(const Access& access, Register target, int lane,
                                std::uint64_t offset) {
  const Step& step = access.step;
  std::optional<Undefined> value =
      recall(access.buffer.data + offset, ptx::bytes_of(access.op.type));
  if (!value) {
    value =
        start_following({&access.op, &step.frame->user_site(access.op), &access.buffer,
                         access.offset_of(lane), step.warp->block->index, step.warp->thread(lane)},
                        step, lane);
  }
  if (value) registers_.set(step, target, lane, value);
}

void UndefinedValues::check_atomic(const Access& access) {
  const Op& op = access.op;
  const Step& step = access.step;
  for (const int lane : EachLane(access.lanes())) {
    const std::uint64_t offset = access.offset_of(lane);
    if (!op.memory.overwrites && !step.frame->in_library(op) &&
        is_unwritten(access.buffer, offset, op.memory.bytes)) {
      report({&op, &step.frame->user_site(op), &access.buffer, offset, step.warp->block->index,
              step.warp->thread(lane)},
             op, step, lane, "");
    }
    access.buffer.defined.insert(offset, op.memory.bytes);
  }
}

void UndefinedValues::check_store(const Access& access) {
  const Op& op = access.op;
  for (int i = 1; i < op.in_count; ++i) {
    for (const int lane : EachLane(registers_.lanes(access.step, op.in[i]) & access.lanes())) {
      const std::uint64_t offset = access.offset_of(lane) + (i - 1) * ptx::bytes_of(op.type);
      store_undefined(access, lane, offset, *registers_.get(access.step, op.in[i], lane));
    }
  }
}

void UndefinedValues::store_undefined(const Access& access, int lane, std::uint64_t offset,
                                      Undefined value) {
  const std::uint64_t bytes = ptx::bytes_of(access.op.type);
  const Origin origin = origins_[value.origin];
  if (access.buffer.is_shared()) {
    remember(access.buffer.data + offset, bytes, value);
  } else if (value.is_computed || origin.buffer == nullptr ||
             is_pointless_copy(access, *origin.buffer)) {
    report(origin, access.op, access.step, lane, "ends up in a result");
    return;
  }
  access.buffer.defined.erase(offset, bytes);
}

void UndefinedValues::shuffled(const Op& op, const Step& step, const Row<int>& sources) {
  Row<std::optional<Undefined>> results;
  for (const int lane : EachLane(step.lanes)) {
    const int source = sources[lane];
    if (!has_lane(step.exchange->present, source)) {
      results[lane] = start_following(
          {&op, &step.frame->user_site(op), nullptr, static_cast<std::uint64_t>(source),
           step.warp->block->index, step.warp->thread(lane)},
          step, lane);
    } else if (has_lane(step.lanes, source)) {
      results[lane] = registers_.get(step, op.in[1], source);
    }
  }
  for (const int lane : EachLane(step.lanes)) {
    registers_.set(step, op.out[0], lane, results[lane]);
  }
}

void UndefinedValues::summed_unwritten(const Op& op, const Step& step, Register sum,
                                       LaneMask lanes) {
  const Site& site = step.frame->user_site(op);
  // Values that have been reported are no longer followed, so local memory may hold their poison.
  if (op.dataflow == Dataflow::Memory && !reported_.empty() && !reported_.contains(&site)) return;
  for (const int lane : EachLane(lanes & ~registers_.lanes(step, sum))) {
    const Origin origin = {
        &op, &site, nullptr, 0, step.warp->block->index, step.warp->thread(lane)};
    registers_.set(step, sum, lane, start_following(origin, step, lane));
  }
}

void UndefinedValues::check_guard(const Op& op, const Step& step, LaneMask arriving) {
  const LaneMask lanes =
      registers_.lanes(step, op.guard) & arriving & ~registers_.lanes_in_detour(step);
  if (lanes == 0) return;
  const auto [end, is_new] = detour_ends_.try_emplace(&op);
  if (is_new) end->second = end_of_detour(*step.frame->routine, op);
  if (end->second != nullptr) {
    registers_.start_detour(step, op.guard, lanes, *end->second);
  } else if (!op.site->in_header && op.site->line.line != 0) {
    report_uses(op.guard, op, step, lanes, "decides a branch");
  }
}

void UndefinedValues::op_traced(const Op& op, const Step& step, LaneMask arriving) {
  step.grid->add_work(kTracingCost);
  registers_.end_detours_at(op, step, arriving);
  if (op.guarded) check_guard(op, step, arriving);
  if (op.flow == Flow::Switch) report_uses(op.in[0], op, step, step.lanes, "decides a branch");
  if (op.dataflow == Dataflow::Memory) {
    report_uses(op.in[0], op, step, step.lanes & ~registers_.lanes_in_detour(step),
                "is used in an address");
    for (int i = 1; op.memory.kind == AccessKind::Atomic && i < op.in_count; ++i) {
      report_uses(op.in[i], op, step, step.lanes, "goes into an atomic");
    }
  }
  registers_.propagate(op, step);
}

void UndefinedValues::private_accessed(const Op& op, const Step& step, const std::byte* base,
                                       const Pattern& pattern) {
  const std::size_t bytes = ptx::bytes_of(op.type);
  for (const int lane : EachLane(pattern.lanes)) {
    const std::byte* start = base + pattern.delta[lane];
    for (int i = 0; i < op.out_count; ++i) {
      registers_.set(step, op.out[i], lane, recall(start + i * bytes, bytes));
    }
    for (int i = 1; i < op.in_count; ++i) {
      remember(start + (i - 1) * bytes, bytes, registers_.get(step, op.in[i], lane));
    }
  }
}

void UndefinedValues::private_copied(const std::byte* to, const std::byte* from,
                                     std::size_t bytes) {
  for (std::size_t i = 0; i < bytes; ++i) {
    remember(to + i, 1, recall(from + i, 1));
  }
}

void UndefinedValues::printed(const Op& op, const Step& step, int lane, const std::byte* argument) {
  if (const auto value = recall(argument, 1))
    report(origins_[value->origin], op, step, lane, "is printed");
}

void UndefinedValues::frame_ended(const Frame& frame) {
  registers_.forget(frame);
  remember(frame.private_memory(0), std::size_t{frame.routine->private_bytes} * kWarpSize,
           std::nullopt);
}

void UndefinedValues::block_finished(const Block& block) {
  if (stored_.empty()) return;
  for (const Buffer& array : block.shared_arrays) {
    remember(array.data, array.size, std::nullopt);
  }
}

void UndefinedValues::remember(const std::byte* start, std::size_t bytes,
                               std::optional<Undefined> value) {
  stored_.erase(stored_.lower_bound(start), stored_.lower_bound(start + bytes));
  for (std::size_t i = 0; value && i < bytes; ++i) {
    stored_.emplace(start + i, *value);
  }
}

std::optional<Undefined> UndefinedValues::recall(const std::byte* start, std::size_t bytes) const {
  auto next = stored_.find(start);
  for (std::size_t i = 0; i < bytes; ++i, ++next) {
    if (next == stored_.end() || next->first != start + i) return std::nullopt;
  }
  return std::prev(next)->second;
}

void UndefinedValues::report_uses(Register input, const Op& use, const Step& step, LaneMask lanes,
                                  std::string_view how) {
  for (const int lane : EachLane(registers_.lanes(step, input) & lanes)) {
    report(origins_[registers_.get(step, input, lane)->origin], use, step, lane, how);
  }
}

void UndefinedValues::report(const Origin& origin, const Op& use, const Step& step, int lane,
                             std::string_view how) {
  auto* entry = findings_.add(origin.kind(), *origin.site, *step.warp, lane_bit(lane));
  reported_.insert(origin.site);
  if (entry == nullptr) return;

  Finding& finding = entry->finding;
  const std::string thread = thread_name(*step.grid, origin.block, origin.thread);
  if (!how.empty())
    finding.notes.push_back({step.frame->user_site(use).line, text("the value ", how, " here")});
  if (origin.buffer != nullptr) {
    finding.message = text(thread, " ", verb_for(origin.op->memory.kind), " ",
                           element_name(*step.grid, *origin.buffer,
                                        static_cast<std::int64_t>(origin.offset), *origin.op),
                           ", which has not been given a value");
    add_history(finding, *origin.buffer);
    entry->advice = advice_on_unwritten(*origin.buffer);
  } else if (starts_product(*origin.op)) {
    finding.message =
        text(thread, " adds a matrix product to an accumulator that has not been given a value");
    entry->advice =
        "A fragment does not start at zero. Call wmma::fill_fragment(accumulator, 0) before the "
        "first mma_sync, or load it. With mma.sync, set the accumulator's registers to 0.";
  } else if (!origin.is_shuffle()) {
    finding.message =
        text(thread, " computes with a local variable that has not been given a value");
    entry->advice =
        "A local variable does not start at zero. Give it a first value, as in `float sum = 0;` "
        "or `float sums[4] = {};`.";
  } else {
    finding.message =
        text(thread, " shuffles a value from lane ", origin.offset, ", which does not take part");
    entry->advice =
        "A lane that has returned, or is outside the mask, gives an undefined value. Keep every "
        "lane "
        "in the shuffle, and let the spare ones offer a neutral value such as 0.";
  }
}

}  // namespace cudalabs::sim
