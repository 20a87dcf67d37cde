#include "debugger/recording.h"

#include <algorithm>

#include "debugger/wishes.h"
#include "system/error.h"
#include "terminal/terminal.h"

namespace cudalabs::tool {
namespace {

constexpr std::size_t kMostMarksFollowed = 4;

Recording record_once(const fs::path& debugger, const Json& plan, const Runner& run) {
  const TemporaryFolder folder;
  write_file(folder.path() / "plan.json", plan.write());
  Outcome outcome =
      run({{"CUDALABS_DEBUGGER", debugger}, {"CUDALABS_DEBUG_FOLDER", folder.path()}});
  const char* const content = plan["line"].number() != 0 ? "stops.json" : "recording.json";
  return {plan, read_json(folder.path() / "outline.json"),
          read_file(folder.path() / content).value_or(""), std::move(outcome)};
}

bool has_thread(const Json& mark) { return mark["launch"].number() != 0; }

/// The threads of the first few marks, with the other side of each race.
std::vector<Json> threads_of_marks(const Recording& recording) {
  std::vector<Json> threads;
  std::vector<Json> marks = recording.outline["marks"].items();
  marks.resize(std::min(marks.size(), kMostMarksFollowed));
  marks.insert(marks.begin(), recording.first_mark());
  for (const Json& mark : marks) {
    const double only_launch = recording.plan["launch"].number();
    if (!has_thread(mark) || (only_launch != 0 && only_launch != mark["launch"].number())) continue;
    threads.push_back(mark);
    if (has_thread(mark["rival"])) threads.push_back(mark["rival"]);
  }
  return threads;
}

bool is_wholly_recorded(const Json& thread, const Json& outline) {
  const auto has_block = [&](const Json& blocks) {
    return std::ranges::count(blocks.items(), thread["block"].number(), &Json::number) != 0;
  };
  return std::ranges::any_of(outline["launches"].items(), [&](const Json& launch) {
    return launch["number"].number() == thread["launch"].number() && has_block(launch["blocks"]) &&
           !has_block(launch["cut_blocks"]);
  });
}

/// Tables for every warp would bury the one that matters.
std::optional<Recording> narrow_to_mark(const Recording& wide, const fs::path& debugger,
                                        const Runner& run) {
  const Json& mark = wide.first_mark();
  const bool is_users_choice = wide.plan["warp"].kind() != Json::Kind::Null ||
                               wide.plan["launch"].kind() != Json::Kind::Null;
  if (!has_thread(mark) || is_users_choice ||
      wide.plan["most_stops"].number() != kMostStopsInTables)
    return std::nullopt;
  Json plan = wide.plan;
  plan.set("launch", mark["launch"]).set("blocks", Json::array({Json::array({mark["block"]})}));
  plan.set("warp", static_cast<int>(mark["thread"].number()) / 32);
  Recording narrow = record_once(debugger, plan, run);
  if (narrow.outline["printout"]["stops"].number() == 0) return std::nullopt;
  narrow.is_narrowed = true;
  return narrow;
}

}  // namespace

const Json& Recording::first_mark() const {
  const std::vector<Json>& marks = outline["marks"].items();
  // A warning comes after an error and after a wrong element.
  for (const bool takes_warning : {false, true}) {
    for (const Json& mark : marks) {
      const bool is_warning =
          mark["is_error"].kind() == Json::Kind::Boolean && !mark["is_error"].is_true();
      if (has_thread(mark) && is_warning == takes_warning) return mark;
    }
  }
  return outline["no mark"];
}

fs::path provide_debugger(const BuildTree& build) {
  build.build_simulator();
  if (!fs::exists(build.toolchain().debugger)) tell("Building the debugger. This is done once...");
  build.build("cudalabs_debugger");
  return build.toolchain().debugger;
}

Recording record(const fs::path& debugger, const Json& plan, const Runner& run) {
  StatusLine status;
  status.show("Recording on the simulator...");
  Recording first = record_once(debugger, plan, run);
  if (!plan["blocks"].items().empty()) return first;

  const std::vector<Json> focus = threads_of_marks(first);
  bool has_missed = !std::ranges::all_of(
      focus, [&](const Json& thread) { return is_wholly_recorded(thread, first.outline); });
  if (plan["line"].number() != 0) {
    if (std::optional<Recording> narrow = narrow_to_mark(first, debugger, run)) return *narrow;
    has_missed = !focus.empty() && first.outline["printout"]["left_out_blocks"].is_true();
  }
  if (!has_missed) return first;
  status.show("Recording the block that matters...");
  return record_once(debugger, Json(plan).set("focus", Json::array(focus)), run);
}

}  // namespace cudalabs::tool
