#include "libraries/fourier.h"

#include <bit>
#include <numbers>

namespace cudalabs::sim {
namespace {

// exp(i * pi * numerator / denominator). Quarter turns are exact, so that small transforms of whole
// numbers give whole numbers.
Number half_turns(Index numerator, Index denominator) {
  const Number value = std::polar(
      1.0, std::numbers::pi * static_cast<double>(numerator) / static_cast<double>(denominator));
  if (2 * numerator % denominator != 0) return value;
  return {std::round(value.real()), std::round(value.imag())};
}

}  // namespace

FourierTransform::FourierTransform(Index length, int sign) : length_(length) {
  const auto count = static_cast<std::uint64_t>(length);
  const bool is_direct = std::has_single_bit(count);
  const auto padded = static_cast<Index>(is_direct ? count : std::bit_ceil(2 * count - 1));
  for (Index i = 0; i < padded / 2; ++i) {
    roots_.push_back(half_turns(2 * i * sign, padded));
  }
  if (is_direct) return;

  chirp_spectrum_.resize(padded);
  for (Index i = 0; i < length; ++i) {
    chirp_.push_back(half_turns(i * i % (2 * length) * sign, length));
    chirp_spectrum_[i] = chirp_spectrum_[(padded - i) % padded] = std::conj(chirp_[i]);
  }
  transform_power_of_two(chirp_spectrum_);
}

// Cooley and Tukey's algorithm: sorts by reversed bits, then joins transforms in pairs.
void FourierTransform::transform_power_of_two(std::vector<Number>& values) const {
  const std::size_t size = values.size();
  std::size_t reversed = 0;
  for (std::size_t i = 1; i < size; ++i) {
    std::size_t bit = size / 2;
    for (; (reversed & bit) != 0; bit /= 2) {
      reversed ^= bit;
    }
    reversed |= bit;
    if (i < reversed) std::swap(values[i], values[reversed]);
  }
  for (std::size_t half = 1; half < size; half *= 2) {
    const std::size_t root_step = size / (2 * half);
    for (std::size_t start = 0; start < size; start += 2 * half) {
      for (std::size_t i = 0; i < half; ++i) {
        const Number odd = values[start + half + i] * roots_[i * root_step];
        values[start + half + i] = values[start + i] - odd;
        values[start + i] += odd;
      }
    }
  }
}

void FourierTransform::transform_line(std::vector<Number>& line) const {
  if (chirp_.empty()) {
    transform_power_of_two(line);
    return;
  }
  std::vector<Number> padded(chirp_spectrum_.size());
  for (Index i = 0; i < length_; ++i) {
    padded[i] = line[i] * chirp_[i];
  }
  transform_power_of_two(padded);
  // A transform between two conjugations goes the other way.
  for (std::size_t i = 0; i < padded.size(); ++i) {
    padded[i] = std::conj(padded[i] * chirp_spectrum_[i]);
  }
  transform_power_of_two(padded);
  for (Index i = 0; i < length_; ++i) {
    line[i] = std::conj(padded[i]) * chirp_[i] / static_cast<double>(padded.size());
  }
}

void FourierTransform::apply(std::vector<Number>& data, Index step) const {
  std::vector<Number> line(length_);
  for (Index number = 0; number < std::ssize(data) / length_; ++number) {
    const Index first = number / step * step * length_ + number % step;
    for (Index i = 0; i < length_; ++i) {
      line[i] = data[first + i * step];
    }
    transform_line(line);
    for (Index i = 0; i < length_; ++i) {
      data[first + i * step] = line[i];
    }
  }
}

}  // namespace cudalabs::sim
