#include "debugger/plan.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "system/json.h"

namespace cudalabs::sim {
namespace {

constexpr std::uint64_t kMostBlocksOfSmallLaunch = 64;

std::uint64_t whole_number(const Json& number) {
  return static_cast<std::uint64_t>(number.number());
}

std::vector<std::string> strings_in(const Json& array) {
  std::vector<std::string> strings;
  for (const Json& item : array.items()) {
    strings.push_back(item.string());
  }
  return strings;
}

std::optional<std::uint64_t> block_number(std::vector<std::uint64_t> typed, Dim3 grid) {
  if (typed.size() == 1) return typed[0] < grid.volume() ? std::optional(typed[0]) : std::nullopt;
  typed.resize(3);
  if (typed[0] >= grid.x || typed[1] >= grid.y || typed[2] >= grid.z) return std::nullopt;
  return (typed[2] * grid.y + typed[1]) * grid.x + typed[0];
}

}  // namespace

Plan Plan::from_environment() {
  Plan plan;
  if (const char* folder = std::getenv("CUDALABS_DEBUG_FOLDER")) plan.folder = folder;
  std::ostringstream content;
  content << std::ifstream(plan.folder + "/plan.json").rdbuf();
  const Json json = Json::parse(content.str()).value_or(Json());
  if (json["format_version"].number() != 1) {
    std::fputs("error: the debugger has no plan. Start it with `scripts/lab debug`.\n", stderr);
    _exit(2);
  }

  if (json["input"].kind() == Json::Kind::String) plan.input = json["input"].string();
  plan.launch = whole_number(json["launch"]);
  for (const Json& block : json["blocks"].items()) {
    plan.blocks.emplace_back();
    std::ranges::transform(block.items(), std::back_inserter(plan.blocks.back()), whole_number);
  }
  if (json["warp"].kind() == Json::Kind::Number) plan.warp = whole_number(json["warp"]);
  plan.skipped_steps = whole_number(json["skip"]);
  for (const Json& mark : json["focus"].items()) {
    const auto thread = static_cast<std::uint32_t>(mark["thread"].number());
    plan.focus.push_back({whole_number(mark["launch"]),
                          {whole_number(mark["block"]), thread, whole_number(mark["address"])}});
  }
  plan.line = static_cast<int>(json["line"].number());
  plan.file = json["file"].string();
  plan.sources = strings_in(json["sources"]);
  plan.expressions = strings_in(json["print"]);
  plan.most_stops = whole_number(json["most_stops"]);
  return plan;
}

std::set<std::uint32_t> Plan::warps_of_interest(std::uint64_t launch_number,
                                                std::uint64_t block) const {
  if (warp) return {*warp};
  std::set<std::uint32_t> warps;
  for (const LaunchThread& one : focus) {
    if (one.launch == launch_number && one.thread.block == block)
      warps.insert(one.thread.thread / kWarpSize);
  }
  if (warps.empty()) warps.insert(0);
  return warps;
}

Plan::Blocks Plan::blocks_of(std::uint64_t launch_number, Dim3 grid) const {
  if (launch != 0 && launch != launch_number) return {};
  Blocks result = {.takes_rest = blocks.empty() && grid.volume() <= kMostBlocksOfSmallLaunch};
  for (const std::vector<std::uint64_t>& typed : blocks) {
    if (const auto number = block_number(typed, grid)) result.chosen.push_back(*number);
  }
  for (const LaunchThread& one : focus) {
    if (one.launch != launch_number) continue;
    result.are_focus = true;
    if (blocks.empty()) result.chosen.push_back(one.thread.block);
  }
  if (blocks.empty() && result.chosen.empty()) result.chosen = {0};
  std::ranges::sort(result.chosen);
  result.chosen.erase(std::ranges::unique(result.chosen).begin(), result.chosen.end());
  return result;
}

}  // namespace cudalabs::sim
