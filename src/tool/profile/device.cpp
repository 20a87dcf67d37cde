#include "profile/device.h"

#include <algorithm>

namespace cudalabs::tool::profiling {
namespace {

double tensor_flops_of(int architecture) {
  if (architecture == 80 || architecture == 87) return 2048;
  if (architecture == 90) return 4096;
  return architecture >= 100 && architecture < 120 ? 8192 : 1024;
}

}  // namespace

Device Device::from(const Json& description) {
  const auto figure = [&](const char* name) { return description[name].number(); };
  const auto architecture = static_cast<int>(10 * figure("major") + figure("minor"));
  const double fp32_lanes = architecture <= 80 ? 64 : 128;
  const double transfers_per_second = 2 * 1000 * figure("memory_clock_khz");  // Double data rate.
  return {.name = description["name"].string(),
          .sms = figure("sm_count"),
          .cycles_per_second = 1000 * figure("clock_khz"),
          .dram_bytes_per_second = transfers_per_second * figure("memory_bus_bits") / 8,
          .l2_bytes = figure("l2_cache_bytes"),
          .warps_per_sm = figure("max_threads_per_sm") / kLanes,
          .fp32_lanes = fp32_lanes,
          .fp64_lanes = fp32_lanes / std::max(figure("fp32_to_fp64_ratio"), 1.0),
          .fp16_flops = architecture == 80 ? 8 * fp32_lanes : 4 * fp32_lanes,
          .tensor_flops = tensor_flops_of(architecture)};
}

}  // namespace cudalabs::tool::profiling
