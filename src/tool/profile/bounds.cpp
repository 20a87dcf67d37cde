#include "profile/bounds.h"

#include <algorithm>

namespace cudalabs::tool::profiling {
namespace {

// For each SM and cycle.
constexpr double kWarpSchedulers = 4;
constexpr double kSpecialLanes = 16;
constexpr double kL2BytesPerCycle = 64;

// ptxas folds comparisons, shifts and additions into one another, and into addresses.
constexpr double kIssueSlotsPerInteger = 0.5;

Roofline roofline_of(const Kernel& kernel) {
  const Device& device = kernel.device;
  const LineCosts& total = kernel.total;
  const auto roof = [&](const char* precision, double flops, double flops_per_cycle) {
    const double peak = flops_per_cycle * device.sm_cycles_per_second();
    return Roofline{precision, flops, share(flops, kernel.dram_bytes()), peak,
                    share(peak, device.dram_bytes_per_second)};
  };
  const double tensor_speed = share(total.tensor_flops, total.tensor_flops_as_fp16);
  return std::ranges::max(
      {roof("FP32", total.fp32_flops, 2 * device.fp32_lanes),
       roof("FP64", total.fp64_flops, 2 * device.fp64_lanes),
       roof("FP16", total.fp16_flops, device.fp16_flops),
       roof("tensor core", total.tensor_flops, device.tensor_flops * tensor_speed)},
      {}, [](const Roofline& line) { return share(line.flops, line.peak_flops_per_second); });
}

std::vector<UnitTime> times_of_units(const Kernel& kernel) {
  const Device& device = kernel.device;
  const LineCosts& total = kernel.total;
  const auto on_sms = [&](double cycles) { return seconds_on_sms(kernel, cycles); };
  // The L1 cache may serve every repeated load, but it passes on each store.
  const double l2_bytes =
      kernel.dram_bytes_read + (total.store_sectors + total.atomic_sectors) * kSectorBytes;
  const double issue_slots =
      total.instructions - (1 - kIssueSlotsPerInteger) * total.integer_instructions;
  const double conversions = total.widenings + total.narrowings;
  const double fp64_cycles = std::max(total.fp64_instructions / device.fp64_lanes,
                                      conversions / std::min(device.fp64_lanes, kSpecialLanes));
  return {{Unit::Dram, "DRAM", share(kernel.dram_bytes(), device.dram_bytes_per_second)},
          {Unit::L2, "L2 cache", on_sms(l2_bytes / kL2BytesPerCycle)},
          {Unit::L1, "L1 and shared memory", on_sms(l1_wavefronts(total))},
          {Unit::Atomics, "atomics on one address",
           share(kernel.hottest_atomic_requests, device.cycles_per_second)},
          {Unit::Fp32, "FP32 pipe", on_sms(total.fp32_instructions * kLanes / device.fp32_lanes)},
          {Unit::Fp64, "FP64 pipe", on_sms(fp64_cycles * kLanes)},
          {Unit::Special, "special functions (XU)",
           on_sms(total.special_instructions * kLanes / kSpecialLanes)},
          {Unit::Tensor, "tensor cores", on_sms(total.tensor_flops_as_fp16 / device.tensor_flops)},
          {Unit::Issue, "issue slots", on_sms(issue_slots / kWarpSchedulers)}};
}

}  // namespace

Bounds::Bounds(const Kernel& kernel)
    : units(times_of_units(kernel)), roofline(roofline_of(kernel)) {
  std::ranges::stable_sort(units, std::greater{}, &UnitTime::seconds);
  while (units.size() > 1 && units.back().seconds == 0) {
    units.pop_back();
  }
  seconds = busiest().seconds;

  // The cache may hold input before the launch, and output after it.
  const Device& device = kernel.device;
  const double uncached_bytes = std::max(kernel.dram_bytes_read - device.l2_bytes, 0.0) +
                                std::max(kernel.dram_bytes_written - device.l2_bytes, 0.0);
  cached_seconds = share(uncached_bytes, device.dram_bytes_per_second);
  for (const UnitTime& time : units) {
    if (time.unit != Unit::Dram) cached_seconds = std::max(cached_seconds, time.seconds);
  }
}

double Bounds::seconds_of(Unit unit) const {
  const auto found = std::ranges::find(units, unit, &UnitTime::unit);
  return found == units.end() ? 0 : found->seconds;
}

double seconds_on_sms(const Kernel& kernel, double cycles) {
  const double sms = std::min(kernel.device.sms, kernel.blocks());
  return share(cycles, sms * kernel.device.cycles_per_second);
}

double l1_wavefronts(const LineCosts& costs) {
  // ptxas may do away with local memory that has no variable index.
  const double local = costs.local_indexed_requests > 0 ? costs.local_requests : 0;
  return costs.global_wavefronts + costs.shared_wavefronts + costs.shared_atomic_wavefronts + local;
}

double floating_point_instructions(const LineCosts& costs) {
  return costs.fp16_instructions + costs.fp32_instructions + costs.fp64_instructions +
         costs.special_instructions + costs.tensor_instructions;
}

}  // namespace cudalabs::tool::profiling
