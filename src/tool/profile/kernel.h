/// @file
/// What the simulator has counted in a kernel's heaviest launch.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "profile/device.h"
#include "system/line_costs.h"

namespace cudalabs::tool::profiling {

struct Place {
  std::string file;
  int line = 0;  ///< 0 for code that is not the user's.
};

struct Line {
  Place place;
  LineCosts costs;
};

/// The bytes of one buffer that cross between DRAM and the chip.
struct ArrayUse {
  std::string name;
  double bytes_read = 0;
  double bytes_written = 0;
  std::string earlier_kernel;  ///< The one that used the array just before, if any did.
  double earlier_bytes_read = 0;
  double earlier_bytes_written = 0;
};

/// How many blocks an SM could hold if this were the only limit.
struct BlockLimit {
  enum class Resource : std::uint8_t { Warps, Blocks, Registers, SharedMemory };

  Resource resource = Resource::Warps;
  std::string name;
  double blocks = 0;
};

/// What a real GPU has said about the launch.
struct GpuMeasurement {
  double seconds = 0;
  int registers = 0;
  int blocks_per_sm = 0;
};

struct Kernel {
  std::string name;
  std::string symbol;
  bool is_from_library = false;
  Place defined_at;
  Place launched_at;
  Device device;
  std::size_t launches = 0;
  std::vector<std::size_t> heaviest_launches;  ///< Counted from 0. They did the same work.

  std::array<int, 3> grid = {};
  std::array<int, 3> block = {};
  int registers = 0;  ///< 0 if there was no machine code.
  int stack_bytes = 0;
  int spill_store_bytes = 0;
  int spill_load_bytes = 0;
  int static_shared_bytes = 0;
  int dynamic_shared_bytes = 0;
  int blocks_per_sm = 0;
  std::vector<BlockLimit> block_limits;

  std::vector<Line> lines;
  LineCosts total;
  std::vector<ArrayUse> arrays;
  double dram_bytes_read = 0;
  double dram_bytes_written = 0;
  double load_waits = 0;
  double instructions_before_waits = 0;
  bool copies_asynchronously = false;
  double hottest_atomic_requests = 0;
  std::optional<GpuMeasurement> measured;

  [[nodiscard]] double blocks() const { return 1.0 * grid[0] * grid[1] * grid[2]; }
  [[nodiscard]] double threads_per_block() const { return 1.0 * block[0] * block[1] * block[2]; }
  [[nodiscard]] double warps_per_block() const;
  [[nodiscard]] double warps() const { return blocks() * warps_per_block(); }
  [[nodiscard]] double dram_bytes() const { return dram_bytes_read + dram_bytes_written; }
  /// From 0 to 1.
  [[nodiscard]] double occupancy() const;
  [[nodiscard]] const BlockLimit& tightest_limit() const;
  /// What a full SM has asked of global memory when its warps stop to wait.
  [[nodiscard]] double bytes_in_flight() const;
  /// The line with the most of this cost, or else the kernel's first.
  [[nodiscard]] Place line_with_most(double LineCosts::*cost) const;
};

/// The kernels in the simulator's file, in the order of their first launches.
/// @throws Error if it is damaged.
std::vector<Kernel> read_kernels(const std::string& log);

/// `part` divided by `whole`, or 0 if that is 0.
inline double share(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace cudalabs::tool::profiling
