// Follows warps op by op. It tells when one comes to a line, and keeps track of which variables
// each lane has given a value since it entered their scope.
#pragma once

#include <functional>
#include <unordered_map>

#include "debugger/variables/routine_map.h"
#include "machine/observer.h"

namespace cudalabs::sim {

// Lanes that are about to run a line.
struct Stop {
  [[nodiscard]] const RoutineMap::Spot& spot() const { return map->spot(*op); }

  const RoutineMap* map = nullptr;
  const Op* op = nullptr;
  Step step;
};

class Stepper : public Observer {
 public:
  // What is known of one frame.
  struct Call {
    const RoutineMap* map = nullptr;
    std::vector<LaneMask> assigned;        // by RoutineMap::VariableRegister::number
    std::vector<LaneMask> written;         // for each byte of local memory
    std::vector<Row<std::int32_t>> lines;  // where each lane last stopped, by Scope::function
  };

  Stepper(RoutineMaps& maps, std::function<void(const Stop&)> on_stop)
      : maps_(maps), on_stop_(std::move(on_stop)) {}

  void op_stepped(const Op& op, const Step& step, LaneMask arriving) override;

  Call& call_of(const Frame& frame);

  // The latest op of the user's code, of whichever warp. It may be in the middle of a line.
  [[nodiscard]] const Stop& position() const { return position_; }

 private:
  static void open_scopes(Call& call, const Op& op, LaneMask lanes);
  void note_local_store(const Op& op, const Step& step);

  RoutineMaps& maps_;
  std::function<void(const Stop&)> on_stop_;
  std::unordered_map<const Frame*, Call> calls_;
  Stop position_;
  const Frame* last_frame_ = nullptr;  // most ops are in the same frame as the one before
  Call* last_call_ = nullptr;
  // And on the same line. Then these lanes are known to have stopped there already.
  const std::int32_t* settled_row_ = nullptr;
  int settled_line_ = 0;
  LaneMask settled_lanes_ = 0;
};

}  // namespace cudalabs::sim
