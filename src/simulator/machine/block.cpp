#include "machine/block.h"

#include "machine/collectives.h"
#include "machine/grid.h"

namespace cudalabs::sim {

Dim3 position_in(Dim3 shape, std::uint64_t index) {
  const std::uint64_t row = index / shape.x;
  return {static_cast<std::uint32_t>(index % shape.x), static_cast<std::uint32_t>(row % shape.y),
          static_cast<std::uint32_t>(row / shape.y)};
}

Block::Block(const Grid& grid, std::size_t slot_number)
    : slot(slot_number), warps(round_up(grid.shape().block.volume(), kWarpSize) / kWarpSize) {
  const Program& program = grid.program();
  std::size_t total = 0;
  for (const SharedArray& array : program.shared_arrays) {
    Buffer& buffer = shared_arrays.emplace_back();
    buffer.address = kSharedWindow.begin + program.shared_address(shared_arrays.size() - 1);
    buffer.size = array.is_dynamic ? grid.shape().dynamic_shared_bytes : array.bytes;
    buffer.kind = array.is_dynamic ? BufferKind::DynamicShared : BufferKind::Shared;
    buffer.defined = ByteSet(buffer.size);
    buffer.name = array.name;
    total += round_up(buffer.size, 16);
  }
  shared_memory_.resize(total);
  std::byte* next = shared_memory_.data();
  for (Buffer& buffer : shared_arrays) {
    buffer.data = std::exchange(next, next + round_up(buffer.size, 16));
  }
}

void Block::start(const Grid& grid, std::uint64_t block_index) {
  index = block_index;
  position = position_in(grid.shape().grid, index);
  live_threads = static_cast<std::uint32_t>(grid.shape().block.volume());
  for (std::uint32_t i = 0; i < warps.size(); ++i) {
    const std::uint32_t threads_left = live_threads - i * kWarpSize;
    Warp& warp = warps[i];
    warp.block = this;
    warp.index = i;
    warp.live =
        threads_left >= kWarpSize ? kAllLanes : lane_bit(static_cast<int>(threads_left)) - 1;
    warp.started = false;
    warp.traced = false;
    warp.stepper = nullptr;
    warp.patience = Warp::kPatience;
  }
  fill_with_poison(shared_memory_.data(), shared_memory_.size());
  for (Buffer& array : shared_arrays) {
    array.defined.clear();
  }
}

Turn Block::run(Grid& grid) {
  while (live_threads != 0 && !grid.stopped()) {
    const std::uint64_t releases_before = releases;
    bool any_yielded = false;
    for (Warp& warp : warps) {
      if (warp.live != 0) any_yielded |= run_warp(grid, warp) == Turn::Yielded;
    }
    if (any_yielded) return Turn::Yielded;
    if (live_threads != 0 && releases == releases_before && !grid.stopped()) break_deadlock(grid);
  }
  return Turn::Finished;
}

// A GPU would hang here. Going on lets the rest of the kernel be checked.
void Block::break_deadlock(Grid& grid) {
  for (Warp& warp : warps) {
    if (force_collective(grid, warp)) return;
  }
  grid.announce(&Observer::deadlocked, *this);
  force_barriers(grid, *this);
}

}  // namespace cudalabs::sim
