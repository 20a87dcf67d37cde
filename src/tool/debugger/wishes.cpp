#include "debugger/wishes.h"

#include <fmt/format.h>

#include <algorithm>

#include "system/error.h"
#include "system/files.h"
#include "system/number.h"
#include "system/text.h"

namespace cudalabs::tool {
namespace {

constexpr std::uint32_t kLargestTyped = 2'147'483'647;

Json block_named(const std::string& typed) {
  const std::vector<std::string> parts = split(typed, ',');
  if (parts.empty() || parts.size() > 3) {
    throw Error(fmt::format("--block takes a number, or X,Y or X,Y,Z, not `{}`.", typed));
  }
  Json block = Json::array();
  for (const std::string& part : parts) {
    block.add(number_in_range("--block", trim(part), 0, kLargestTyped));
  }
  return block;
}

void plan_printing(const DebugWishes& wishes, Json& plan) {
  const std::size_t colon = wishes.at.rfind(':');
  const std::string file = colon == std::string::npos ? "" : wishes.at.substr(0, colon);
  plan.set("line",
           number_in_range("the line of --at", wishes.at.substr(colon + 1), 1, kLargestTyped));
  // A name without a folder may be that of a file anywhere.
  const bool is_a_path = contains(file, "/") && fs::exists(file);
  const fs::path folder = is_a_path ? fs::canonical(fs::absolute(file).parent_path()) : "";
  plan.set("file", is_a_path ? (folder / fs::path(file).filename()).string() : file);

  std::vector<std::string> names;
  for (const std::string& typed : split(join(wishes.print, ","), ',')) {
    const std::string name = trim(typed);
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  plan.set("print", Json::array({names.begin(), names.end()}));
  plan.set("most_stops", wishes.json ? kMostStopsInJson : kMostStopsInTables);
}

}  // namespace

Json DebugWishes::plan() const {
  if (!prints() && (json || !print.empty())) {
    throw Error(fmt::format("{} needs a line, as in `--at 12 --print i,total`.",
                            print.empty() ? "--json" : "--print"));
  }
  if (prints() && !skip.empty()) throw Error("--skip is for the page, and does not go with --at.");

  Json plan = Json::object({{"format_version", 1}});
  Json numbers = Json::array();
  for (const std::string& block : blocks) {
    numbers.add(block_named(block));
  }
  plan.set("blocks", numbers);
  if (!warp.empty()) plan.set("warp", number_in_range("--warp", warp, 0, kLargestTyped));
  if (!launch.empty()) plan.set("launch", number_in_range("--launch", launch, 1, kLargestTyped));
  if (!skip.empty()) plan.set("skip", number_in_range("--skip", skip, 0, kLargestTyped));
  if (prints()) plan_printing(*this, plan);
  return plan;
}

}  // namespace cudalabs::tool
