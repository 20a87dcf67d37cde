// The discrete Fourier transform of any length. dense.h says why no library does this.
#pragma once

#include "libraries/dense.h"

namespace cudalabs::sim {

class FourierTransform {
 public:
  // `sign` is that of the exponent: -1 forwards and 1 backwards. Neither way divides by the length.
  FourierTransform(Index length, int sign);

  // Transforms each line of `data` whose elements are `step` apart.
  void apply(std::vector<Number>& data, Index step) const;

 private:
  void transform_line(std::vector<Number>& line) const;
  void transform_power_of_two(std::vector<Number>& values) const;

  Index length_;
  std::vector<Number> roots_;  // of unity, for the power of two

  // Any other length is a convolution with a chirp (Bluestein's algorithm). Else these are empty.
  std::vector<Number> chirp_;
  std::vector<Number> chirp_spectrum_;
};

}  // namespace cudalabs::sim
