#include "profile/profile_json.h"

#include <cmath>

namespace cudalabs::tool::profiling {
namespace {

constexpr int kJsonVersion = 1;
constexpr double kMicroseconds = 1e6;

Json count_json(double count) { return std::llround(count); }

Json shape_json(const std::array<int, 3>& shape) {
  return Json::array({shape[0], shape[1], shape[2]}).packed();
}

Json advice_json(const std::vector<Advice>& all) {
  Json items = Json::array();
  for (const Advice& advice : all) {
    items.add(Json::object({{"kind", advice.kind},
                            {"file", advice.place.file},
                            {"line", advice.place.line},
                            {"message", advice.message}}));
  }
  return items;
}

/// Adds the costs that are not 0.
Json with_costs(Json object, const LineCosts& costs) {
  for (const CostField& field : kCostFields) {
    if (costs.*field.member != 0) object.set(field.name, count_json(costs.*field.member));
  }
  return object;
}

Json lines_json(const Kernel& kernel) {
  Json lines = Json::array();
  for (const auto& [place, costs] : kernel.lines) {
    if (place.line == 0) continue;
    lines.add(with_costs(Json::object({{"file", place.file}, {"line", place.line}}), costs));
  }
  return lines;
}

Json units_json(const Bounds& bounds) {
  Json units = Json::array();
  for (const UnitTime& time : bounds.units) {
    units.add(Json::object({{"name", time.name}, {"microseconds", time.seconds * kMicroseconds}}));
  }
  return units;
}

Json roofline_json(const Roofline& roofline) {
  return Json::object({{"precision", roofline.precision},
                       {"flops", count_json(roofline.flops)},
                       {"intensity", roofline.intensity},
                       {"ridge", roofline.ridge},
                       {"peak_flops_per_second", roofline.peak_flops_per_second}});
}

Json measured_json(const KernelProfile& profile) {
  const Kernel& kernel = profile.kernel;
  if (!kernel.measured) return {};
  const Roofline& roofline = profile.bounds.roofline;
  const double seconds = kernel.measured->seconds;
  return Json::object({{"microseconds", seconds * kMicroseconds},
                       {"share_of_peak_bandwidth",
                        share(kernel.dram_bytes(), seconds * kernel.device.dram_bytes_per_second)},
                       {"share_of_peak_arithmetic",
                        share(roofline.flops, seconds * roofline.peak_flops_per_second)},
                       {"registers", kernel.measured->registers},
                       {"blocks_per_sm", kernel.measured->blocks_per_sm}});
}

Json kernel_json(const KernelProfile& profile) {
  const Kernel& kernel = profile.kernel;
  const Bounds& bounds = profile.bounds;
  const double asked = (kernel.total.load_sectors + kernel.total.store_sectors) * kSectorBytes;
  return Json::object({{"kernel", kernel.name},
                       {"file", kernel.defined_at.file},
                       {"line", kernel.defined_at.line},
                       {"launches", kernel.launches},
                       {"grid", shape_json(kernel.grid)},
                       {"block", shape_json(kernel.block)},
                       {"registers", kernel.registers},
                       {"spill_store_bytes", kernel.spill_store_bytes},
                       {"spill_load_bytes", kernel.spill_load_bytes},
                       {"stack_bytes", kernel.stack_bytes},
                       {"static_shared_bytes", kernel.static_shared_bytes},
                       {"dynamic_shared_bytes", kernel.dynamic_shared_bytes},
                       {"blocks_per_sm", kernel.blocks_per_sm},
                       {"occupancy", kernel.occupancy()},
                       {"occupancy_limited_by", kernel.tightest_limit().name},
                       {"dram_bytes", count_json(kernel.dram_bytes())},
                       {"requested_bytes", count_json(asked)},
                       {"roofline", roofline_json(bounds.roofline)},
                       {"bound_by", bounds.busiest().is_memory() ? "memory" : "compute"},
                       {"units", units_json(bounds)},
                       {"lower_bound_microseconds", bounds.cached_seconds * kMicroseconds},
                       {"measured", measured_json(profile)},
                       {"advice", advice_json(profile.advice)},
                       {"headroom", advice_json(profile.headroom)},
                       {"counts", with_costs(Json::object(), kernel.total)},
                       {"lines", lines_json(kernel)}});
}

}  // namespace

Json json_of(const Profile& profile) {
  const Device& device = profile.kernels.front().kernel.device;
  Json kernels = Json::array();
  for (const KernelProfile& kernel : profile.kernels) {
    kernels.add(kernel_json(kernel));
  }
  return Json::object({{"format_version", kJsonVersion},
                       {"machine", profile.machine},
                       {"gpu", device.name},
                       {"peak_bytes_per_second", device.dram_bytes_per_second},
                       {"program_status", profile.program_status},
                       {"notes", Json::array({profile.notes.begin(), profile.notes.end()})},
                       {"kernels", kernels}});
}

}  // namespace cudalabs::tool::profiling
