// Which lanes of which registers hold undefined values, and how instructions pass that on.
#pragma once

#include <optional>
#include <unordered_map>

#include "machine/step.h"

namespace cudalabs::sim {

struct Undefined {
  std::uint32_t origin;  // the caller's number for where the value came from
  bool is_computed;      // as opposed to merely copied
};

class UndefinedRegisters {
 public:
  [[nodiscard]] LaneMask lanes(const Step& step, Register which) const;
  [[nodiscard]] std::optional<Undefined> get(const Step& step, Register which, int lane) const;

  // Making a value undefined also has the warp traced from then on.
  void set(const Step& step, Register which, int lane, std::optional<Undefined> value);

  // Works out the op's outputs from its inputs. Call it before the op runs.
  void propagate(const Op& op, const Step& step);

  // Whatever the lanes compute until they reach `end` depends on the undefined `condition`.
  void start_detour(const Step& step, Register condition, LaneMask lanes, const Op& end);
  void end_detours_at(const Op& op, const Step& step, LaneMask arriving);
  [[nodiscard]] LaneMask lanes_in_detour(const Step& step) const;

  void forget(const Frame& frame) {
    frames_.erase(&frame);
    detours_.erase(&frame);
  }

 private:
  struct State {
    LaneMask undefined = 0;
    LaneMask computed = 0;
    Row<std::uint32_t> origins;
  };

  struct Detours {
    State state;
    Row<const Op*> ends;
  };

  [[nodiscard]] const State* find(const Step& step, Register which) const;
  void propagate_product(const MatrixProduct& product, const Step& step);
  void propagate_transposition(const Op& op, const Step& step);
  [[nodiscard]] LaneMask lanes_spoiled_by(const Op& op, const Step& step, int input) const;

  std::unordered_map<const Frame*, std::unordered_map<std::uint32_t, State>> frames_;
  std::unordered_map<const Frame*, Detours> detours_;
};

}  // namespace cudalabs::sim
