/// @file
/// Lower bounds on a launch's time: each unit's work, at that unit's peak rate.
#pragma once

#include <string>
#include <vector>

#include "profile/kernel.h"

namespace cudalabs::tool::profiling {

enum class Unit : std::uint8_t { Dram, L2, L1, Atomics, Issue, Fp32, Fp64, Special, Tensor };

struct UnitTime {
  Unit unit = Unit::Dram;
  std::string name;
  double seconds = 0;

  [[nodiscard]] bool is_memory() const { return unit <= Unit::Atomics; }
};

/// A kernel's place under the roof of the kind of arithmetic that takes it longest.
struct Roofline {
  std::string precision;
  double flops = 0;
  double intensity = 0;  ///< FLOP for each byte of DRAM.
  double peak_flops_per_second = 0;
  double ridge = 0;  ///< The intensity at which memory and arithmetic take equally long.
};

struct Bounds {
  explicit Bounds(const Kernel& kernel);

  std::vector<UnitTime> units;  ///< Those that have work, the busiest first. Never empty.
  double seconds = 0;           ///< If the data starts and ends in DRAM.
  double cached_seconds = 0;    ///< If the L2 cache spares DRAM all that it can.
  Roofline roofline;

  [[nodiscard]] const UnitTime& busiest() const { return units.front(); }
  [[nodiscard]] double seconds_of(Unit unit) const;
};

/// How long it takes the SMs that the launch reaches to share out this many cycles.
double seconds_on_sms(const Kernel& kernel, double cycles);

/// The passes through the L1 cache and shared memory, which are one piece of hardware.
double l1_wavefronts(const LineCosts& costs);

double floating_point_instructions(const LineCosts& costs);

}  // namespace cudalabs::tool::profiling
