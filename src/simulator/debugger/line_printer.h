// For `debug --at --print`: reads expressions in each lane, each time that a warp comes to a line.
#pragma once

#include <map>
#include <set>

#include "debugger/plan.h"
#include "debugger/variables/value_words.h"

namespace cudalabs::sim {

// What all the launches have given so far.
struct Printout {
  // All but the stops, for the tool's messages.
  [[nodiscard]] Json outline() const;

  std::vector<Json> stops;
  bool is_full = false;          // there were more stops than the plan allows
  bool left_out_blocks = false;  // of a large launch
  std::map<std::string, std::set<int>> lines_with_code;
  std::set<std::string> understood;             // expressions, in at least one copy of the line
  std::map<std::string, std::string> problems;  // with the others
  bool has_found_line = false;
};

class LinePrinter : public Observer {
 public:
  LinePrinter(Grid& grid, std::uint64_t launch, const Plan& plan, RoutineMaps& maps,
              Printout& printout);

  void block_started(const Block& block) override;

  // Whether the launch has code on the line.
  [[nodiscard]] bool is_needed() const { return !columns_.empty(); }

 private:
  struct Column {
    std::string heading;
    std::optional<Path> path;  // none if this copy of the line lacks the variable
  };

  void find_line(RoutineMaps& maps);
  void understand_expressions(const RoutineMap& map, const RoutineMap::Spot& spot);
  void print(const Stop& stop);
  Row<Json> values_of(const Path& path, const Stop& stop);

  const Grid& grid_;
  std::uint64_t launch_;
  const Plan& plan_;
  Plan::Blocks blocks_;
  Printout& printout_;
  Stepper stepper_;
  ValueReader reader_;
  ValueWords words_;
  // The expressions at each op of the line. A template or an inlined function has several copies.
  std::map<const RoutineMap::Spot*, std::vector<Column>> columns_;
};

}  // namespace cudalabs::sim
