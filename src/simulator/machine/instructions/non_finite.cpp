#include "machine/instructions/non_finite.h"

#include "machine/grid.h"
#include "machine/instructions/narrow_floats.h"

namespace cudalabs::sim {
namespace {

// Without their signs, a number's bits are below infinity's, and a NaN's above.
template <typename Bits>
void announce_made(const Op& op, const Step& step, const Row<Bits>& results, Bits infinity,
                   int shift) {
  const Bits all_but_sign = infinity | (infinity - 1);
  LaneMask had_nan = 0;
  LaneMask had_non_finite = 0;
  for (const Register input : op.inputs()) {
    const auto magnitude = [&](int lane) {
      return step.get<Bits>(input, lane) >> shift & all_but_sign;
    };
    had_nan |= lanes_where([&](int lane) { return magnitude(lane) > infinity; });
    had_non_finite |= lanes_where([&](int lane) { return magnitude(lane) >= infinity; });
  }
  const auto result = [&](int lane) { return results[lane] >> shift & all_but_sign; };
  const LaneMask nans =
      step.lanes & ~had_nan & lanes_where([&](int lane) { return result(lane) > infinity; });
  const LaneMask infinities = step.lanes & ~had_non_finite &
                              lanes_where([&](int lane) { return result(lane) == infinity; });
  if (infinities != 0)
    step.grid->announce(&Observer::made_infinity, op, step, first_lane(infinities), shift);
  if (nans != 0) step.grid->announce(&Observer::made_nan, op, step, first_lane(nans), shift);
}

}  // namespace

void announce_non_finite(const Op& op, const Step& step, const Row<std::uint32_t>& results) {
  std::uint32_t infinity = to_bits(std::numeric_limits<float>::infinity());
  if (ptx::is_half(op.type))
    infinity = ptx::is_bfloat(op.type) ? Bfloat::kInfinity : Half::kInfinity;
  announce_made(op, step, results, infinity, 0);
  if (ptx::is_pair(op.type)) announce_made(op, step, results, infinity, 16);
}

void announce_non_finite(const Op& op, const Step& step, const Row<std::uint64_t>& results) {
  announce_made(op, step, results, to_bits(std::numeric_limits<double>::infinity()), 0);
}

}  // namespace cudalabs::sim
