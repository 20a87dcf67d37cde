#include "debugger/step_recorder.h"

#include <algorithm>
#include <set>

#include "debugger/array_layout.h"
#include "debugger/kernel_name.h"

namespace cudalabs::sim {
namespace {

constexpr std::size_t kLeastAllowance = 32'000;
constexpr std::size_t kBytesAfterFinding = 16'000;
constexpr std::size_t kMostRecordedStrays = 1024;
constexpr int kMostForcedSteps = 64;

std::size_t request_bytes(const Access& access) {
  const int value_bytes = access.op.memory.kind == AccessKind::Load ? 0 : access.op.memory.bytes;
  return 250 + lane_count(access.lanes()) * (2 + value_bytes * 4 / 3);
}

bool is_still_in_call(const Stop& stop) {
  return (stop.step.frame->lanes & stop.step.lanes) == stop.step.lanes;
}

bool is_in_or_under(const Frame* frame, const Frame* outer) {
  while (frame != nullptr && frame != outer) {
    frame = frame->caller;
  }
  return frame != nullptr;
}

}  // namespace

StepRecorder::StepRecorder(Grid& grid, std::uint64_t launch, const Plan& plan, RoutineMaps& maps,
                           const LastWriters& writers, Allowances& allowances)
    : grid_(grid),
      launch_(launch),
      plan_(plan),
      choice_(plan.blocks_of(launch, grid.shape().grid)),
      allowances_(allowances),
      left_for_later_launches_(plan.launch != 0 ? 0 : allowances.for_other_blocks / 3),
      trace_(grid),
      stepper_(maps, [this](const Stop& stop) { note_stop(stop); }),
      reader_(grid, stepper_),
      words_(grid, maps, reader_),
      tables_(stepper_, reader_, words_),
      writers_(writers) {
  std::set<std::pair<std::uint64_t, std::uint64_t>> focus_blocks_to_come;
  for (const LaunchThread& one : plan.focus) {
    if (one.launch >= launch) focus_blocks_to_come.emplace(one.launch, one.thread.block);
  }
  const std::size_t count = std::max<std::size_t>(choice_.chosen.size(), 1);
  if (choice_.are_focus) {
    share_of_chosen_block_ =
        allowances.for_chosen_blocks / std::max(focus_blocks_to_come.size(), count);
  } else if (plan.focus.empty()) {
    const std::size_t thirds = plan.launch != 0 ? 3 : 2;
    share_of_chosen_block_ = allowances.for_chosen_blocks / 3 * thirds / count;
  }
}

// A block that was not chosen is recorded only if it is likely to fit whole.
std::size_t StepRecorder::allowance_for(bool is_chosen) const {
  if (is_chosen && share_of_chosen_block_ != 0)
    return std::min(share_of_chosen_block_, allowances_.for_chosen_blocks);
  const std::size_t left = allowances_.for_other_blocks;
  const std::size_t spare = left - std::min(left, left_for_later_launches_);
  if (!is_chosen && (!choice_.takes_rest || spare < 2 * largest_block_)) return 0;
  // The blocks of a cooperative launch all start at once.
  return grid_.is_cooperative() ? std::min(spare, 8 * kLeastAllowance) : spare;
}

void StepRecorder::block_started(const Block& block) {
  const bool is_chosen = std::ranges::count(choice_.chosen, block.index) != 0;
  std::size_t bytes = allowance_for(is_chosen);
  if (is_chosen) bytes = std::max(bytes, kLeastAllowance);
  if (bytes < kLeastAllowance) {
    trace_.note_omission();
    return;
  }
  std::size_t& pool = is_chosen && share_of_chosen_block_ != 0 ? allowances_.for_chosen_blocks
                                                               : allowances_.for_other_blocks;
  pool -= std::min(pool, bytes);
  const std::size_t warps = block.warps.size();
  BlockRecord fresh = {
      &pool, {bytes, warps}, MemoryPages(writers_), std::vector<WarpRecord>(warps)};
  BlockRecord& record = blocks_.emplace(block.index, std::move(fresh)).first->second;
  record.stores_seen = stores_;
  record.memory.refresh({0, trace_.request_count()});

  if (is_chosen) record.allowance.favour(plan_.warps_of_interest(launch_, block.index));
  for (const Warp& warp : block.warps) {
    warp.stepper = &stepper_;
  }
}

void StepRecorder::block_resumed(const Block& block) {
  const auto found = blocks_.find(block.index);
  running_ = found != blocks_.end() ? &found->second : nullptr;
}

void StepRecorder::block_finished(const Block& /*block*/) {
  trace_.finish_request();
  if (running_ != nullptr) settle_up(*running_);
  running_ = nullptr;
}

void StepRecorder::settle_up(BlockRecord& block) {
  const std::size_t spent = block.allowance.total_spent();
  largest_block_ = std::max(largest_block_, spent);
  *block.pool += block.allowance.bytes();
  *block.pool -= std::min(*block.pool, spent);
}

void StepRecorder::barrier_released(const Block& /*block*/, const Barrier& barrier) {
  if (running_ == nullptr) return;
  for (const Barrier::Arrival& arrival : barrier.arrivals) {
    const std::optional<std::size_t> step = running_->warps[arrival.warp->index].step;
    if (step) running_->barriers.emplace_back(*step);
  }
}

void StepRecorder::note_stop(const Stop& stop) {
  const std::uint32_t index = stop.step.warp->index;
  WarpRecord& warp = running_->warps[index];
  const bool follows_gap = warp.steps_taken > 0 && !warp.step;
  warp.stop = stop;
  warp.step.reset();
  if (++warp.steps_taken > plan_.skipped_steps && running_->allowance.has_room(index))
    record_step(warp, follows_gap);
}

// In `at(i) = 1`, the store follows the steps in at(), but belongs to the line that called it.
void StepRecorder::note_resumption(const Access& access) {
  WarpRecord& warp = running_->warps[access.step.warp->index];
  const Stop& now = stepper_.position();
  if (!warp.stop || now.step.warp != access.step.warp) return;
  const Stop& latest = *warp.stop;
  const bool is_same_line = now.step.frame == latest.step.frame &&
                            now.spot().line == latest.spot().line &&
                            now.spot().file == latest.spot().file;
  if (is_same_line || !is_in_or_under(access.step.frame, now.step.frame)) return;
  note_stop(now);
  if (warp.step) running_->resumptions.emplace_back(*warp.step);
}

void StepRecorder::record_step(WarpRecord& warp, bool follows_gap) {
  BlockRecord& block = *running_;
  const Stop& stop = *warp.stop;
  const std::size_t before = tables_.bytes() + block.memory.bytes();
  catch_up();
  if (block.steps.empty()) {
    for (Buffer& array : stop.step.warp->block->shared_arrays) {
      if (array.size != 0 && words_.facts_about(array).type != nullptr)
        block.memory.add_whole(array, array_number(array, Type::B32));
    }
  }
  warp.step = block.steps.size();
  ++warp.steps_recorded;
  if (follows_gap) block.gaps.emplace_back(block.steps.size());
  block.steps.push_back(tables_.describe(stop));
  block.allowance.spend(stop.step.warp->index, tables_.bytes() + block.memory.bytes() - before);
}

// The warp is past its allowance, and in the middle of a line that matters.
void StepRecorder::force_step(const Warp& warp) {
  WarpRecord& record = running_->warps[warp.index];
  if (record.step || !record.stop || !is_still_in_call(*record.stop)) return;
  if (record.steps_forced++ < kMostForcedSteps) record_step(record, true);
}

std::optional<std::size_t> StepRecorder::note_finding(const Warp& warp) {
  const auto found = blocks_.find(warp.block->index);
  if (found == blocks_.end()) return std::nullopt;
  if (&found->second == running_ && !running_->warps[warp.index].step) {
    force_step(warp);
    running_->allowance.grant(warp.index, kBytesAfterFinding);
  }
  return found->second.steps.size();
}

void StepRecorder::catch_up() {
  if (std::exchange(running_->stores_seen, stores_) != stores_)
    running_->memory.refresh({running_->steps.size(), trace_.request_count()});
}

bool StepRecorder::is_focus(const Access& access) const {
  const Warp& warp = *access.step.warp;
  return std::ranges::any_of(plan_.focus, [&](const LaunchThread& one) {
    const int lane = static_cast<int>(one.thread.thread % kWarpSize);
    return one.launch == launch_ && one.thread.block == warp.block->index &&
           one.thread.thread == warp.thread(lane) && has_lane(access.lanes(), lane) &&
           one.thread.address - access.buffer.address - access.offset_of(lane) <
               access.op.memory.bytes;
  });
}

void StepRecorder::accessed(const Access& access) {
  trace_.finish_request();
  if (access.buffer.kind == BufferKind::Internal) return;
  const bool stores = access.op.memory.kind != AccessKind::Load;
  const Warp& warp = *access.step.warp;
  if (running_ != nullptr) note_resumption(access);
  if (running_ != nullptr && is_focus(access)) force_step(warp);
  // A line can make any number of accesses, in a library's loop.
  if (running_ == nullptr || !running_->warps[warp.index].step ||
      running_->allowance.is_overdrawn()) {
    trace_.note_omission();
    stores_ += stores ? 1 : 0;
    return;
  }

  BlockRecord& block = *running_;
  const std::size_t before = block.memory.bytes();
  catch_up();
  block.memory.add_around(access, array_number(access.buffer, access.op.type));
  // What a load finds is in the copies of memory.
  trace_.add_request(access, /*with_values=*/stores)
      .set("step", *block.warps[warp.index].step)
      .set("time", block.steps.size());
  block.allowance.spend(warp.index, request_bytes(access) + block.memory.bytes() - before);
  if (stores) block.stores_seen = ++stores_;
}

void StepRecorder::bad_access(const BadAccess& bad) {
  if (running_ == nullptr || strays_++ >= kMostRecordedStrays) return;
  if (bad.problem == Problem::OutOfBounds && bad.buffer != nullptr)
    array_number(*bad.buffer, bad.op.type);
  trace_.bad_access(bad);
}

std::size_t StepRecorder::array_number(const Buffer& buffer, Type type) {
  const std::size_t number = trace_.array_number(buffer, type);
  if (number == arrays_described_) {
    ++arrays_described_;
    describe_layout(trace_.array(number), words_.facts_about(buffer));
  }
  return number;
}

StepRecorder::Result StepRecorder::finish() {
  Result result = {trace_.launch_json()};
  Json blocks = Json::array();
  for (auto& [index, block] : blocks_) {
    Json taken = Json::array();
    bool is_cut = false;
    for (const WarpRecord& warp : block.warps) {
      taken.add(warp.steps_taken);
      is_cut |= warp.steps_recorded < warp.steps_taken;
    }
    result.blocks.push_back(index);
    if (is_cut) result.cut_blocks.push_back(index);
    result.steps += block.steps.size();
    Json json = Json::object({{"block", index}, {"steps_taken", taken}});
    json.set("steps", Json::array(std::move(block.steps)));
    json.set("barriers", Json::array(std::move(block.barriers)));
    json.set("gaps", Json::array(std::move(block.gaps)));
    json.set("resumptions", Json::array(std::move(block.resumptions)));
    blocks.add(json.set("memory", block.memory.take()).packed());
  }
  result.launch.set("number", launch_)
      .set("kernel", shown_name(grid_.program()))
      .set("blocks", std::move(blocks))
      .set("writers", writers_.take());
  tables_.add_to(result.launch);
  return result;
}

}  // namespace cudalabs::sim
