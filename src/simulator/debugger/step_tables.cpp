#include "debugger/step_tables.h"

#include <algorithm>

namespace cudalabs::sim {
namespace {

constexpr std::size_t kMostRowsOfVariable = 32;

const Scope& function_at(const RoutineMap& map, int scope) {
  return map.scopes[map.scopes[scope].function];
}

void add_call(Json& stack, const Scope& caller, const SourceLine& where) {
  if (where.line == 0) return;  // it is inside a library
  stack.add(Json::object({{"function", caller.name}, {"file", where.file}, {"line", where.line}}));
}

void add_inlined_calls(Json& stack, const RoutineMap& map, int scope) {
  for (const Scope* callee = &function_at(map, scope); callee->parent != Scope::kNone;) {
    const Scope& caller = function_at(map, callee->parent);
    add_call(stack, caller, map.source_line(callee->call_file, callee->call_line));
    callee = &caller;
  }
}

}  // namespace

Json StepTables::describe(const Stop& stop) {
  const Place& place = place_of(stop);
  Json step =
      Json::array({stop.step.warp->index, stop.step.lanes, place.number, stack_number(stop)});
  for (const auto& [row, path] : place.rows) {
    step.add(values_number(row, path, stop));
  }
  bytes_ += 24 + 5 * place.rows.size();
  return step.packed();
}

void StepTables::add_to(Json& launch) {
  launch.set("places", Json::array(std::move(places_)));
  launch.set("rows", Json::array(std::move(rows_)));
  launch.set("stacks", Json::array(std::move(stacks_)));
  launch.set("values", Json::array(std::move(values_)));
}

std::size_t StepTables::add(std::vector<Json>& table, const Json& item) {
  bytes_ += item.write().size() + 1;
  table.push_back(item);
  return table.size() - 1;
}

const StepTables::Place& StepTables::place_of(const Stop& stop) {
  const RoutineMap::Spot& spot = stop.spot();
  const auto [known, is_new] =
      known_places_.try_emplace({&stop.map->scopes[spot.scope], spot.line});
  Place& place = known->second;
  if (!is_new) return place;

  Json numbers = Json::array();
  for (const Path& variable : own_variables_at(*stop.map, spot)) {
    const std::vector<Path> scalars = variable.scalars(kMostRowsOfVariable + 1);
    for (std::size_t i = 0; i < std::min(scalars.size(), kMostRowsOfVariable); ++i) {
      const bool is_last_shown = i + 1 == kMostRowsOfVariable && i + 1 < scalars.size();
      place.rows.emplace_back(row_number(scalars[i], variable, is_last_shown), scalars[i]);
      numbers.add(place.rows.back().first);
    }
  }
  place.number = add(places_, Json::object({{"file", stop.map->source_line(spot.file, 0).file},
                                            {"line", spot.line},
                                            {"function", function_at(*stop.map, spot.scope).name},
                                            {"rows", numbers}}));
  return place;
}

std::size_t StepTables::row_number(const Path& scalar, const Path& variable, bool is_last_shown) {
  const auto [known, is_new] = known_rows_.try_emplace({scalar.variable, scalar.name});
  if (!is_new) return known->second;
  Json row = Json::object({{"name", scalar.name}, {"type", scalar.type->name}});
  if (is_last_shown) row.set("more_of", variable.name);
  latest_values_.emplace_back(Values(), SIZE_MAX);
  return known->second = add(rows_, row);
}

// The calls that led here, innermost first.
std::size_t StepTables::stack_number(const Stop& stop) {
  std::vector<const void*> key = {&function_at(*stop.map, stop.spot().scope)};
  for (const Frame* frame = stop.step.frame; frame->caller != nullptr; frame = frame->caller) {
    key.push_back(frame->call);
  }
  const auto [known, is_new] = known_stacks_.try_emplace(std::move(key));
  if (!is_new) return known->second;

  Json stack = Json::array();
  add_inlined_calls(stack, *stop.map, stop.spot().scope);
  for (const Frame* frame = stop.step.frame; frame->caller != nullptr; frame = frame->caller) {
    const RoutineMap& map = *stepper_.call_of(*frame->caller).map;
    if (map.scopes.empty()) continue;
    const RoutineMap::Spot& call = map.spot(*frame->call);
    add_call(stack, function_at(map, call.scope), map.source_line(call.file, call.line));
    add_inlined_calls(stack, map, call.scope);
  }
  return known->second = add(stacks_, stack);
}

// One string has the lanes' values with a bar between them, or just one if they all agree.
std::size_t StepTables::values_number(std::size_t row, const Path& path, const Stop& stop) {
  const Values values = reader_.read(path, stop);
  auto& [latest, number] = latest_values_[row];
  if (number != SIZE_MAX && values.lanes == latest.lanes && values.bits == latest.bits)
    return number;
  latest = values;

  std::string key = std::to_string(row) + " " + std::to_string(values.lanes) + " ";
  key.append(reinterpret_cast<const char*>(values.bits.data()), sizeof values.bits);
  const auto [known, is_new] = known_values_.try_emplace(std::move(key));
  if (!is_new) return number = known->second;

  const bool all_agree = (values.lanes == 0 || values.lanes == kAllLanes) &&
                         std::ranges::count(values.bits, values.bits[0]) == kWarpSize;
  std::string joined;
  for (int lane = 0; lane < (all_agree ? 1 : kWarpSize); ++lane) {
    if (lane > 0) joined += '|';
    if (has_lane(values.lanes, lane)) joined += words_.as_text(*path.type, values.bits[lane], stop);
  }
  return number = known->second = add(values_, joined);
}

}  // namespace cudalabs::sim
