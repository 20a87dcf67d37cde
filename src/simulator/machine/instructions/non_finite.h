// Tells the observers when arithmetic makes an infinity from finite numbers, or a NaN from numbers.
#pragma once

#include "machine/instructions/numbers.h"

namespace cudalabs::sim {

// Call it with the op's results before they are stored, while its inputs are still there.
void announce_non_finite(const Op& op, const Step& step, const Row<std::uint32_t>& results);
void announce_non_finite(const Op& op, const Step& step, const Row<std::uint64_t>& results);

// Nearly every result is finite, so this test comes first.
template <typename Bits>
void watch_for_non_finite(const Op& op, const Step& step, const Row<Bits>& results, Bits exponent) {
  Bits found = 0;
  for (const Bits bits : results) {
    found |= (bits & exponent) == exponent ? 1 : 0;
  }
  if (found != 0) announce_non_finite(op, step, results);
}

template <typename Bits>
void watch_for_non_finite(const Op& op, const Step& step, const Row<Bits>& results) {
  using Float = std::conditional_t<sizeof(Bits) == 4, float, double>;
  watch_for_non_finite(op, step, results, to_bits(std::numeric_limits<Float>::infinity()));
}

}  // namespace cudalabs::sim
