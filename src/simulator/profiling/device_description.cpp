#include "profiling/device_description.h"

#include <limits>

namespace cudalabs::sim {
namespace {

void for_each_figure(auto& device, const auto& visit) {
  visit("major", device.major);
  visit("minor", device.minor);
  visit("sm_count", device.sm_count);
  visit("clock_khz", device.clock_khz);
  visit("memory_clock_khz", device.memory_clock_khz);
  visit("memory_bus_bits", device.memory_bus_bits);
  visit("l2_cache_bytes", device.l2_cache_bytes);
  visit("shared_bytes_per_block_opt_in", device.shared_bytes_per_block_opt_in);
  visit("shared_bytes_per_sm", device.shared_bytes_per_sm);
  visit("max_threads_per_sm", device.max_threads_per_sm);
  visit("max_blocks_per_sm", device.max_blocks_per_sm);
  visit("fp32_to_fp64_ratio", device.fp32_to_fp64_ratio);
}

}  // namespace

Json describe_device(const DeviceProfile& device) {
  Json description = Json::object({{"name", device.name}});
  for_each_figure(device, [&](const char* name, auto figure) { description.set(name, figure); });
  return description;
}

std::optional<MachineProfile> described_machine(std::string_view text) {
  const Json description = Json::parse(text).value_or(Json());
  MachineProfile machine = find_machine("h100").value();
  DeviceProfile& device = machine.devices.front();
  device.name = description["name"].string();
  device.recorded = false;
  bool is_whole = true;
  for_each_figure(device, [&](const char* name, auto& figure) {
    const double number = description[name].number();
    is_whole &= description[name].kind() == Json::Kind::Number && number >= 0 &&
                number <= std::numeric_limits<int>::max();
    if (is_whole) figure = static_cast<int>(number);
  });
  return is_whole ? std::optional(machine) : std::nullopt;
}

}  // namespace cudalabs::sim
