/// @file
/// The GPU that a profile is for, and the most that it can do in a second.
#pragma once

#include <string>

#include "system/json.h"

namespace cudalabs::tool::profiling {

inline constexpr double kLanes = 32;
inline constexpr double kSectorBytes = 32;

struct Device {
  /// From the simulator's description.
  static Device from(const Json& description);

  std::string name;
  double sms = 0;
  double cycles_per_second = 0;
  double dram_bytes_per_second = 0;
  double l2_bytes = 0;
  double warps_per_sm = 0;

  // What one SM can start in a cycle.
  double fp32_lanes = 0;
  double fp64_lanes = 0;
  double fp16_flops = 0;
  double tensor_flops = 0;  ///< Of dense FP16 matrices.

  [[nodiscard]] double sm_cycles_per_second() const { return sms * cycles_per_second; }
};

}  // namespace cudalabs::tool::profiling
