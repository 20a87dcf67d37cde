#include "debugger/stop_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "debugger/outline.h"
#include "system/files.h"
#include "system/text.h"
#include "terminal/terminal.h"

namespace cudalabs::tool {
namespace {

/// A heading, and then a cell for each lane.
using StopColumn = std::vector<std::string>;

std::string value_words(const Json& value) {
  if (value.kind() == Json::Kind::Null) return "(no value)";
  if (value.kind() == Json::Kind::String) return without_control_characters(value.string());
  if (value.kind() != Json::Kind::Array && value.kind() != Json::Kind::Object) return value.write();
  std::vector<std::string> parts;
  for (const Json& item : value.items()) {
    const std::string name = value.keys().empty() ? "" : value.keys()[parts.size()] + " = ";
    parts.push_back(name + value_words(item));
  }
  return "{" + join(parts, ", ") + "}";
}

std::string table_of_columns(const std::vector<StopColumn>& columns) {
  std::vector<std::string> lines(columns.front().size());
  for (const StopColumn& column : columns) {
    const std::size_t width = std::ranges::max(column, {}, &std::string::size).size();
    for (std::size_t row = 0; row < lines.size(); ++row) {
      lines[row] += fmt::format("  {:>{}}", column[row], width);
    }
  }
  return join(lines, "\n") + "\n";
}

std::string stop_table(const Json& stop, const Json& launch) {
  const std::vector<Json>& lanes = stop["lanes"].items();
  std::vector<StopColumn> columns = {{"lane"}, {"thread"}};
  for (const Json& lane : lanes) {
    columns[0].push_back(lane["lane"].write());
    columns[1].push_back(position_words(lane["thread"], launch["block"]));
  }
  std::string uniform;
  for (const std::string& name : lanes.front()["values"].keys()) {
    StopColumn column = {name};
    for (const Json& lane : lanes) {
      column.push_back(value_words(lane["values"][name]));
    }
    if (lanes.size() > 1 &&
        std::count(column.begin() + 1, column.end(), column[1]) == std::ssize(lanes)) {
      uniform += fmt::format("  {} = {} in every active lane\n", name, column[1]);
    } else {
      columns.push_back(column);
    }
  }
  const std::string heading = fmt::format(
      "{}:{}  {} (launch {}), block {}, warp {}: {} active", display_path(stop["file"].string()),
      stop["line"].write(), stop["kernel"].string(), stop["launch"].write(),
      position_words(stop["block"], launch["grid"]), stop["warp"].write(),
      counted(lanes.size(), "lane", "lanes"));
  const bool needs_rows = columns.size() > 2 || lanes.size() < 32;
  return styled(heading, Style::Bold) + "\n" + uniform +
         (needs_rows ? table_of_columns(columns) : "");
}

}  // namespace

std::string stop_tables(const Json& stops, const Json& launches) {
  std::vector<std::string> tables;
  for (const Json& stop : stops.items()) {
    for (const Json& launch : launches.items()) {
      if (launch["number"].number() == stop["launch"].number())
        tables.push_back(stop_table(stop, launch));
    }
  }
  return trim(join(tables, "\n"));
}

}  // namespace cudalabs::tool
