#include "profiling/profile_log.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "profiling/device_description.h"
#include "profiling/line_totals.h"
#include "profiling/load_waits.h"
#include "profiling/traffic.h"
#include "report/json_report.h"

namespace cudalabs::sim {
namespace {

constexpr int kProfileFormatVersion = 1;

// Only for choosing among the launches of one kernel.
double weight_of(const ProfiledLaunch& launch) {
  double weight = 0;
  for (const Op* op : launch.grid.program().ops) {
    const LineCosts& costs = launch.traffic.costs_of(*op);
    weight += static_cast<double>(launch.grid.state_of(*op).warps) + costs.load_sectors +
              costs.store_sectors + costs.shared_wavefronts + costs.atomic_repeats;
  }
  return weight;
}

Json place_json(const std::string& file, int line) {
  return Json::object({{"file", file}, {"line", line}});
}

Json lines_of(const ProfiledLaunch& launch) {
  Json lines = Json::array();
  for (const auto& [place, costs] : costs_by_line(launch.grid, launch.traffic)) {
    Json line = place_json(place.first, place.second);
    for (const CostField& field : kCostFields) {
      if (costs.*field.member != 0) line.set(field.name, costs.*field.member);
    }
    lines.add(std::move(line));
  }
  return lines;
}

}  // namespace

void ProfileLog::add(const ProfiledLaunch& launch) {
  const Launch& record = launch.record;
  const std::string& symbol = launch.grid.program().symbol;
  if (record.sequence > last_sequence_ + 1) earlier_uses_.clear();
  last_sequence_ = record.sequence;

  Json line = Json::object({{"format_version", kProfileFormatVersion}, {"symbol", symbol}});
  const double weight = weight_of(launch);
  if (weight > heaviest_[symbol]) {
    heaviest_[symbol] = weight;
    line.set("details", details_of(launch));
  }
  line.set("is_like_heaviest", weight == heaviest_[symbol]);
  for (const auto& [address, array] : launch.traffic.arrays()) {
    earlier_uses_[address] = {record.kernel, array.bytes_read, array.bytes_written};
  }

  // Appending at once keeps what a program has done before it crashes.
  std::ofstream file(path_, std::ios::app);
  if (!(file << line.write() << std::endl)) {
    std::fprintf(stderr, "error: cannot write %s: %s\n", path_.c_str(), std::strerror(errno));
    path_.clear();
  }
}

Json ProfileLog::details_of(const ProfiledLaunch& launch) const {
  const Launch& record = launch.record;
  const Program& program = launch.grid.program();
  const Occupancy& occupancy = launch.occupancy;
  const LoadWaits waits = count_load_waits(launch.grid, launch.traffic);
  const bool copies_asynchronously = std::ranges::any_of(program.ops, [&](const Op* op) {
    return op->memory.is_async && launch.grid.state_of(*op).threads != 0;
  });
  return Json::object(
      {{"kernel", record.kernel},
       {"is_library_kernel", record.is_library_kernel},
       {"defined_at", place_json(program.defined_at.file, program.defined_at.line)},
       {"launched_at", place_json(launch.launched_at.file, launch.launched_at.line)},
       {"device", describe_device(launch.device)},
       {"grid", json_of(record.grid)},
       {"block", json_of(record.block)},
       {"registers", record.registers},
       {"stack_bytes", record.stack_bytes},
       {"static_shared_bytes", record.static_shared_bytes},
       {"dynamic_shared_bytes", record.dynamic_shared_bytes},
       {"blocks_per_sm", record.blocks_per_sm},
       {"block_limits", Json::object({{"registers", occupancy.registers},
                                      {"shared_memory", occupancy.shared_memory},
                                      {"warps", occupancy.warps},
                                      {"blocks", occupancy.blocks}})},
       {"load_waits", waits.waits},
       {"instructions_before_waits", waits.instructions_meanwhile},
       {"copies_asynchronously", copies_asynchronously},
       {"hottest_atomic_requests", launch.traffic.hottest_address()},
       {"arrays", arrays_of(launch)},
       {"lines", lines_of(launch)}});
}

Json ProfileLog::arrays_of(const ProfiledLaunch& launch) const {
  Json arrays = Json::array();
  for (const auto& [address, array] : launch.traffic.arrays()) {
    Json use = Json::object({{"name", array.name},
                             {"bytes_read", array.bytes_read},
                             {"bytes_written", array.bytes_written}});
    if (const auto earlier = earlier_uses_.find(address); earlier != earlier_uses_.end()) {
      use.set("earlier", Json::object({{"kernel", earlier->second.kernel},
                                       {"bytes_read", earlier->second.bytes_read},
                                       {"bytes_written", earlier->second.bytes_written}}));
    }
    arrays.add(std::move(use));
  }
  return arrays;
}

}  // namespace cudalabs::sim
