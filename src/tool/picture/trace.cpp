#include "picture/trace.h"

#include <fmt/format.h>

#include <set>

#include "system/error.h"
#include "system/text.h"

namespace cudalabs::tool {
namespace {

constexpr int kKnownTraceVersion = 1;

std::string summarise_launch(const Json& launch) {
  std::string line = describe_launch(launch);
  if (launch["arrays"].items().empty()) line += ", which touched no array";
  if (!launch["out_of_bounds"].items().empty()) line += ", with accesses out of bounds";
  if (!launch["complete"].is_true()) line += " (only the start was recorded)";
  return line + ".";
}

}  // namespace

Json parse_trace(const std::string& text) {
  if (text.empty()) return {};
  Json trace = Json::parse(text).value_or(Json());
  if (trace["format_version"].number() != kKnownTraceVersion) {
    throw Error("the simulator's trace is damaged, or in a format that this tool does not know.");
  }
  return trace;
}

std::vector<std::string> files_in(const Json& trace) {
  std::set<std::string> files;
  for (const Json& launch : trace["launches"].items()) {
    for (const Json& instruction : launch["instructions"].items()) {
      files.insert(instruction["file"].string());
    }
  }
  return {files.begin(), files.end()};
}

std::string summarise_trace(const Json& trace) {
  std::vector<std::string> lines;
  for (const Json& launch : trace["launches"].items()) {
    lines.push_back(summarise_launch(launch));
  }
  return lines.empty() ? "No kernel ran, so the page holds only what the program printed."
                       : join(lines, "\n");
}

std::size_t volume_of(const Json& shape) {
  std::size_t volume = 1;
  for (const Json& extent : shape.items()) {
    volume *= static_cast<std::size_t>(extent.number());
  }
  return volume;
}

std::string describe_launch(const Json& launch) {
  return fmt::format("{}: {} of {}", launch["kernel"].string(),
                     counted(volume_of(launch["grid"]), "block", "blocks"),
                     counted(volume_of(launch["block"]), "thread", "threads"));
}

}  // namespace cudalabs::tool
