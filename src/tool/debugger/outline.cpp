#include "debugger/outline.h"

#include <fmt/format.h>

#include <algorithm>

#include "picture/trace.h"
#include "system/error.h"
#include "system/text.h"

namespace cudalabs::tool {
namespace {

constexpr std::size_t kLanesInWarp = 32;
constexpr std::size_t kMostLaunchesNamed = 12;
constexpr std::size_t kOutputLinesQuoted = 12;

std::size_t count_in(const Json& number) { return static_cast<std::size_t>(number.number()); }

/// "3-5, 9", from numbers in rising order.
std::string ranges_of(const Json& numbers) {
  std::vector<std::string> ranges;
  const std::vector<Json>& items = numbers.items();
  for (std::size_t first = 0, last = 0; first < items.size(); first = ++last) {
    while (last + 1 < items.size() && count_in(items[last + 1]) == count_in(items[last]) + 1) {
      ++last;
    }
    ranges.push_back(items[first].write() + (last > first ? "-" + items[last].write() : ""));
  }
  return join(ranges, ", ");
}

std::size_t warps_of(const Json& launch) {
  return (volume_of(launch["block"]) + kLanesInWarp - 1) / kLanesInWarp;
}

bool has_block(const Json& launch, const Json& block) {
  const std::vector<Json>& typed = block.items();
  if (typed.size() == 1) return count_in(typed[0]) < volume_of(launch["grid"]);
  for (std::size_t axis = 0; axis < typed.size(); ++axis) {
    if (typed[axis].number() >= launch["grid"].items().at(axis).number()) return false;
  }
  return true;
}

std::string numbers_below(std::size_t count, std::string_view noun) {
  return count == 1 ? fmt::format("{} 0", noun) : fmt::format("{}s 0-{}", noun, count - 1);
}

std::string list_launches(const std::vector<Json>& launches) {
  std::string list;
  for (std::size_t i = 0; i < std::min(launches.size(), kMostLaunchesNamed); ++i) {
    const Json& launch = launches[i];
    const std::size_t blocks = volume_of(launch["grid"]);
    const bool is_a_row = count_in(launch["grid"].items().at(0)) == blocks;
    list += fmt::format(
        "\n  launch {}, {}: {}{}, {}", count_in(launch["number"]), launch["kernel"].string(),
        numbers_below(blocks, "block"),
        is_a_row ? "" : " in a grid of " + position_words(launch["grid"], launch["grid"]),
        numbers_below(warps_of(launch), "warp"));
  }
  return launches.size() > kMostLaunchesNamed ? list + "\n  ..." : list;
}

void require_threads(const Json& plan, std::vector<Json> launches) {
  std::erase_if(launches, [&](const Json& launch) {
    const bool is_other =
        plan["launch"].number() != 0 && plan["launch"].number() != launch["number"].number();
    return is_other || (plan["line"].number() != 0 && !launch["has_line"].is_true());
  });
  if (launches.empty()) return;
  for (const Json& block : plan["blocks"].items()) {
    if (std::ranges::any_of(launches, [&](const Json& one) { return has_block(one, block); }))
      continue;
    const std::string typed = block.write();
    throw Error(fmt::format("there is no block {}. The run has:{}",
                            typed.substr(1, typed.size() - 2), list_launches(launches)));
  }
  const std::size_t warp = count_in(plan["warp"]);
  if (std::ranges::none_of(launches, [&](const Json& one) { return warp < warps_of(one); })) {
    throw Error(fmt::format("there is no warp {}. The run has:{}", warp, list_launches(launches)));
  }
}

void require_line_and_variables(const Json& plan, const Json& printout) {
  if (!printout["has_found_line"].is_true()) {
    const Json& files = printout["lines_with_code"];
    std::string list;
    for (const std::string& file : files.keys()) {
      list += fmt::format("\n  {}: {}", display_path(file), ranges_of(files[file]));
    }
    const std::string file = plan["file"].string();
    throw Error(
        fmt::format("no kernel that ran has code at line {}{}. {}", count_in(plan["line"]),
                    file.empty() ? "" : " of " + display_path(file),
                    list.empty() ? "They are all a library's." : "These lines have:" + list));
  }
  std::vector<std::string> problems;
  for (const Json& problem : printout["problems"].items()) {
    problems.push_back(problem.string());
  }
  if (!problems.empty()) throw Error(join(problems, "\n"));
}

Json position_of(std::size_t index, const Json& shape) {
  Json position = Json::array();
  for (const Json& extent : shape.items()) {
    position.add(index % count_in(extent));
    index /= count_in(extent);
  }
  return position;
}

}  // namespace

void require_wishes_met(const Recording& recording) {
  const Json& plan = recording.plan;
  const std::vector<Json>& launches = recording.outline["launches"].items();
  const std::size_t count = count_in(recording.outline["launch_count"]);
  if (count == 0 && plan["line"].number() != 0) {
    const std::string output = trim(last_lines(recording.outcome.output, kOutputLinesQuoted));
    throw Error("no kernel ran, so there is nothing to print." +
                (output.empty() ? "" : " The program printed:\n" + output));
  }
  if (count_in(plan["launch"]) > count) {
    throw Error(fmt::format("there is no launch {}. The run has {}{}{}", count_in(plan["launch"]),
                            counted(count, "launch", "launches"), count == 0 ? "." : ":",
                            list_launches(launches)));
  }
  if (plan["line"].number() != 0) require_line_and_variables(plan, recording.outline["printout"]);
  require_threads(plan, launches);
}

std::vector<std::string> describe_recording(const Recording& recording) {
  std::vector<std::string> lines;
  bool lacks_blocks = false;
  bool lacks_steps = false;
  for (const Json& launch : recording.outline["launches"].items()) {
    const std::size_t blocks = launch["blocks"].items().size();
    if (blocks == 0) continue;
    const bool has_all = blocks == volume_of(launch["grid"]);
    const bool is_cut = !launch["cut_blocks"].items().empty();
    const std::string which = (blocks == 1 ? "block " : "blocks ") + ranges_of(launch["blocks"]);
    lines.push_back(fmt::format("Launch {}, {}. Recorded {}{}.", count_in(launch["number"]),
                                describe_launch(launch), has_all && !is_cut ? "all of it" : which,
                                is_cut ? ", with some steps left out" : ""));
    lacks_blocks |= !has_all;
    lacks_steps |= is_cut;
  }
  const std::size_t count = count_in(recording.outline["launch_count"]);
  if (count == 0) return {"No kernel ran, so the page holds only what the program printed."};
  const std::size_t of_libraries = count_in(recording.outline["library_launch_count"]);
  const std::size_t left_out = count - of_libraries - lines.size();
  if (of_libraries > 0) {
    lines.push_back(fmt::format("{} ran only a library's code, which has no steps.",
                                counted(of_libraries, "launch", "launches")));
  }
  if (left_out > 0) {
    lines.push_back(fmt::format("{} of the {} launches {} left out. Add --launch N to record one.",
                                left_out, count, left_out == 1 ? "is" : "are"));
  }
  if (lacks_blocks) lines.emplace_back("Add --block N to record another block.");
  if (lacks_steps) {
    lines.emplace_back(
        "Add --warp N to give one warp more room, or --skip N to start after N steps.");
  }
  return lines;
}

std::vector<std::string> notes_on_stops(const Recording& recording) {
  const Json& printout = recording.outline["printout"];
  std::vector<std::string> notes;
  if (recording.is_narrowed) {
    notes.push_back(fmt::format("This is only the warp of {} Add --block N or --warp N for others.",
                                describe_first_mark(recording)));
  }
  if (printout["stops"].number() == 0) {
    notes.push_back(fmt::format("Line {} has code, but no warp that was followed came to it.",
                                count_in(recording.plan["line"])));
  }
  if (printout["is_full"].is_true()) {
    notes.push_back(fmt::format(
        "These are the first {} stops. Choose others with --launch, --block and --warp.",
        count_in(printout["stops"])));
  }
  if (printout["left_out_blocks"].is_true()) {
    notes.emplace_back("Most blocks of a large launch are left out. Add --block N to follow one.");
  }
  return notes;
}

std::string describe_first_mark(const Recording& recording) {
  const Json& mark = recording.first_mark();
  const std::vector<Json>& launches = recording.outline["launches"].items();
  const auto launch = std::ranges::find(launches, mark["launch"].number(),
                                        [](const Json& one) { return one["number"].number(); });
  if (launch == launches.end()) return "";
  const auto words = [&](const Json& index, const Json& shape) {
    return position_words(position_of(count_in(index), shape), shape);
  };
  const bool is_element = mark["distance"].kind() == Json::Kind::Number;
  std::string why = fmt::format("has the finding [{}]", mark["kind"].string());
  if (is_element)
    why = mark["distance"].number() == 0 ? "wrote the first wrong element"
                                         : "wrote nearest to the first unwritten element";
  return fmt::format("thread {} of block {}, which {}, on line {}.",
                     words(mark["thread"], (*launch)["block"]),
                     words(mark["block"], (*launch)["grid"]), why, count_in(mark["line"]));
}

std::string position_words(const Json& position, const Json& shape) {
  std::vector<std::string> parts;
  for (const Json& coordinate : position.items()) {
    parts.push_back(coordinate.write());
  }
  while (parts.size() > 1 && shape.items().at(parts.size() - 1).number() <= 1) {
    parts.pop_back();
  }
  return parts.size() == 1 ? parts.front() : "(" + join(parts, ", ") + ")";
}

}  // namespace cudalabs::tool
