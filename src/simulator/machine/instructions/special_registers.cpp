#include "machine/instructions/special_registers.h"

#include <algorithm>
#include <array>

#include "machine/grid.h"
#include "report/text.h"
#include "report/unsupported.h"

namespace cudalabs::sim {
namespace {

// Op::mode is the axis.
std::uint32_t along(const Op& op, Dim3 value) {
  return std::array{value.x, value.y, value.z}[op.mode];
}

void thread_index(const Op& op, Step& step) {
  Row<std::uint32_t> row = step.grid->thread_indices(*step.warp, static_cast<int>(op.mode));
  if (op.out[0].lane_bytes == 4) {
    step.set_row(op.out[0], row, step.lanes);
    return;
  }
  for (const int lane : EachLane(step.lanes)) {
    step.set_bits(op.out[0], lane, row[lane]);
  }
}

void block_shape(const Op& op, Step& step) {
  step.fill(op.out[0], along(op, step.grid->shape().block));
}
void block_index(const Op& op, Step& step) {
  step.fill(op.out[0], along(op, step.warp->block->position));
}
void grid_shape(const Op& op, Step& step) {
  step.fill(op.out[0], along(op, step.grid->shape().grid));
}
void warp_index(const Op& op, Step& step) { step.fill(op.out[0], step.warp->index); }
void warp_count(const Op& op, Step& step) { step.fill(op.out[0], step.warp->block->warps.size()); }
void sm_count(const Op& op, Step& step) { step.fill(op.out[0], step.grid->device().sm_count); }

void sm_index(const Op& op, Step& step) {
  step.fill(op.out[0], step.warp->block->index % step.grid->device().sm_count);
}

void dynamic_shared_size(const Op& op, Step& step) {
  step.fill(op.out[0], step.grid->shape().dynamic_shared_bytes);
}

void total_shared_size(const Op& op, Step& step) {
  step.fill(op.out[0],
            step.grid->shape().dynamic_shared_bytes + step.grid->program().static_shared_bytes);
}

// Time is not modelled. The clock moves on with the work done, and by much more at each reading, so
// that a kernel that waits a second for it does not take minutes.
void clock(const Op& op, Step& step) {
  constexpr std::uint64_t kTicksPerReading = 1000;
  step.fill(op.out[0], step.grid->work() + kTicksPerReading * ++step.grid->clock_readings());
  step.warp->note_poll(false);
}

// A cooperative launch passes the address of its workspace in two registers, a half in each.
template <int Shift>
void grid_workspace(const Op& op, Step& step) {
  step.grid->has_asked_for_workspace = true;
  step.fill(op.out[0], static_cast<std::uint32_t>(step.grid->device().grid_workspace >> Shift));
}

template <LaneMask (*OfLane)(int)>
void per_lane(const Op& op, Step& step) {
  for (const int lane : EachLane(step.lanes)) {
    step.set_bits(op.out[0], lane, OfLane(lane));
  }
}

LaneMask lane_number(int lane) { return lane; }
LaneMask lanes_below(int lane) { return lane_bit(lane) - 1; }
LaneMask lanes_up_to(int lane) { return lanes_below(lane) | lane_bit(lane); }
LaneMask lanes_above(int lane) { return ~lanes_up_to(lane); }
LaneMask lanes_from(int lane) { return ~lanes_below(lane); }

struct SpecialRegister {
  std::string_view name;
  Handler read;
};

constexpr auto kRegisters = std::to_array<SpecialRegister>({
    {"%tid", thread_index},
    {"%ntid", block_shape},
    {"%ctaid", block_index},
    {"%nctaid", grid_shape},
    {"%laneid", per_lane<lane_number>},
    {"%warpid", warp_index},
    {"%nwarpid", warp_count},
    {"%smid", sm_index},
    {"%nsmid", sm_count},
    {"%lanemask_eq", per_lane<lane_bit>},
    {"%lanemask_lt", per_lane<lanes_below>},
    {"%lanemask_le", per_lane<lanes_up_to>},
    {"%lanemask_gt", per_lane<lanes_above>},
    {"%lanemask_ge", per_lane<lanes_from>},
    {"%dynamic_smem_size", dynamic_shared_size},
    {"%total_smem_size", total_shared_size},
    {"%clock", clock},
    {"%clock64", clock},
    {"%globaltimer", clock},
    {"%globaltimer_lo", clock},
    {"%envreg1", grid_workspace<32>},
    {"%envreg2", grid_workspace<0>},
});

}  // namespace

Op read_special_register(const std::string& name) {
  const std::string_view base = std::string_view(name).substr(0, name.find('.'));
  const auto found = std::ranges::find(kRegisters, base, &SpecialRegister::name);
  if (found == kRegisters.end()) {
    if (name.find("cluster") != std::string::npos && name.starts_with('%'))
      throw Unsupported(text("thread block clusters (the special register ", name, ")"));
    throw Unsupported(name.starts_with('%') ? text("the special register ", name)
                                            : text(variable_name(name), ", which no file defines"));
  }
  Op op{.run = found->read, .out_count = 1};
  if (name.ends_with(".y")) op.mode = 1;
  if (name.ends_with(".z")) op.mode = 2;
  return op;
}

}  // namespace cudalabs::sim
