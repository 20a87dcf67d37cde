#include "debugger/line_printer.h"

#include <algorithm>

#include "debugger/kernel_name.h"
#include "debugger/variables/expression.h"
#include "report/json_report.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

constexpr std::size_t kMostScalarsPrinted = 256;
constexpr std::size_t kMostScalarsUnasked = 32;

bool is_named_by(const std::string& path, const std::string& typed) {
  return path == typed || path.ends_with("/" + typed);
}

void require_printable(const Path& path) {
  const std::size_t count = path.scalars(kMostScalarsPrinted + 1).size();
  const bool is_array = path.type->kind == SourceType::Kind::Array;
  if (count > kMostScalarsPrinted || (is_array && count == 0)) {
    throw BadExpression(text("`", path.name, "`, of type ", path.type->name,
                             ", is too large to print for each lane. Name a part of it, or see it "
                             "in the page."));
  }
}

}  // namespace

Json Printout::outline() const {
  Json files = Json::object();
  for (const auto& [file, lines] : lines_with_code) {
    files.set(file, Json::array({lines.begin(), lines.end()}));
  }
  Json messages = Json::array();
  for (const auto& [expression, problem] : problems) {
    if (!understood.contains(expression)) messages.add(problem);
  }
  return Json::object({{"stops", stops.size()},
                       {"is_full", is_full},
                       {"left_out_blocks", left_out_blocks},
                       {"has_found_line", has_found_line},
                       {"lines_with_code", files},
                       {"problems", messages}});
}

LinePrinter::LinePrinter(Grid& grid, std::uint64_t launch, const Plan& plan, RoutineMaps& maps,
                         Printout& printout)
    : grid_(grid),
      launch_(launch),
      plan_(plan),
      blocks_(plan.blocks_of(launch, grid.shape().grid)),
      printout_(printout),
      stepper_(maps, [this](const Stop& stop) { print(stop); }),
      reader_(grid, stepper_),
      words_(grid, maps, reader_) {
  find_line(maps);
  if (is_needed() && plan.blocks.empty() && !blocks_.chosen.empty() && !blocks_.takes_rest)
    printout.left_out_blocks = true;
}

void LinePrinter::find_line(RoutineMaps& maps) {
  std::multimap<std::string, std::pair<const RoutineMap*, const RoutineMap::Spot*>> on_the_line;
  bool has_code_in_sources = false;
  const auto is_source = [&](const std::string& file) {
    return std::ranges::count(plan_.sources, file) != 0;
  };
  for (const Routine& routine : grid_.program().routines) {
    const RoutineMap& map = maps.of(routine);
    for (const RoutineMap::Spot& spot : map.spots()) {
      if (spot.line == 0) continue;
      const std::string& file = routine.source.module->files.at(spot.file);
      printout_.lines_with_code[file].insert(spot.line);
      has_code_in_sources = has_code_in_sources || is_source(file);
      if (spot.line == plan_.line) on_the_line.emplace(file, std::pair(&map, &spot));
    }
  }
  for (const auto& [file, place] : on_the_line) {
    const bool is_meant = plan_.file.empty() ? is_source(file) || !has_code_in_sources
                                             : is_named_by(file, plan_.file);
    if (is_meant) understand_expressions(*place.first, *place.second);
  }
}

void LinePrinter::understand_expressions(const RoutineMap& map, const RoutineMap::Spot& spot) {
  printout_.has_found_line = true;
  std::vector<Column>& columns = columns_[&spot];
  if (plan_.expressions.empty()) {
    for (const Path& variable : own_variables_at(map, spot)) {
      const std::size_t count = variable.scalars(kMostScalarsUnasked + 1).size();
      if (count > 0 && count <= kMostScalarsUnasked) columns.push_back({variable.name, variable});
    }
  }
  for (const std::string& expression : plan_.expressions) {
    columns.push_back({expression, std::nullopt});
    try {
      const Path parsed = parse_expression(expression, map, spot);
      require_printable(parsed);
      columns.back().path = parsed;
      printout_.understood.insert(expression);
    } catch (const BadExpression& problem) {
      printout_.problems.try_emplace(expression, problem.what());
    }
  }
}

void LinePrinter::block_started(const Block& block) {
  if (printout_.is_full) return;
  if (!blocks_.takes_rest && std::ranges::count(blocks_.chosen, block.index) == 0) return;
  for (const Warp& warp : block.warps) {
    if (plan_.warp.value_or(warp.index) == warp.index) warp.stepper = &stepper_;
  }
}

void LinePrinter::print(const Stop& stop) {
  if (stop.spot().line != plan_.line) return;
  const auto found = columns_.find(&stop.spot());
  if (found == columns_.end()) return;
  const std::vector<Column>& columns = found->second;
  const Warp& warp = *stop.step.warp;
  if (printout_.stops.size() == plan_.most_stops) {
    printout_.is_full = true;
    warp.stepper = nullptr;
    return;
  }

  std::vector<Row<Json>> rows;
  rows.reserve(columns.size());
  for (const Column& column : columns) {
    rows.push_back(column.path ? values_of(*column.path, stop) : Row<Json>());
  }
  Json lanes = Json::array();
  for (const int lane : EachLane(stop.step.lanes)) {
    Json values = Json::object();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      values.set(columns[i].heading, std::move(rows[i][lane]));
    }
    const Dim3 thread = position_in(grid_.shape().block, warp.thread(lane));
    Json one = Json::object({{"lane", lane}, {"thread", json_of(thread)}});
    lanes.add(one.set("values", std::move(values)).packed());
  }
  const SourceLine where = stop.map->source_line(stop.spot().file, plan_.line);
  Json json = Json::object({{"kernel", shown_name(grid_.program())},
                            {"launch", launch_},
                            {"block", json_of(warp.block->position)},
                            {"warp", warp.index},
                            {"file", where.file},
                            {"line", where.line}});
  printout_.stops.push_back(json.set("lanes", std::move(lanes)).packed());
}

// A structure becomes an object, and an array an array.
Row<Json> LinePrinter::values_of(const Path& path, const Stop& stop) {
  Row<Json> row;
  if (path.type->is_scalar()) {
    const Values values = reader_.read(path, stop);
    for (const int lane : EachLane(values.lanes & stop.step.lanes)) {
      row[lane] = words_.as_json(*path.type, values.bits[lane], stop);
    }
    return row;
  }
  if (path.type->kind == SourceType::Kind::Unknown) return row;
  const bool is_array = path.type->kind == SourceType::Kind::Array;
  row.fill(is_array ? Json::array() : Json::object());
  for (const Path& part : path.parts(kMostScalarsPrinted)) {
    Row<Json> parts = values_of(part, stop);
    for (const int lane : EachLane(stop.step.lanes)) {
      if (is_array) {
        row[lane].add(std::move(parts[lane]));
      } else {
        row[lane].set(part.name.substr(path.name.size() + 1), std::move(parts[lane]));
      }
    }
  }
  return row;
}

}  // namespace cudalabs::sim
