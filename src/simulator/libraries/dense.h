// The arithmetic of the simulated libraries, on matrices in the host's memory.
//
// It is written here, and not taken from Eigen or FFTW, because the labs must be graded with
// nothing installed but a compiler, the toolkit, CMake and GoogleTest. It can be short because
// every type is computed in double precision, and rounded once when it is stored.
#pragma once

#include <complex>
#include <cstdint>
#include <vector>

namespace cudalabs::sim {

using Index = std::int64_t;
using Number = std::complex<double>;

// As `a * b` and `a / b`, but a real infinity does not make a NaN of the imaginary part.
inline Number times(Number a, Number b) {
  return a.imag() == 0 && b.imag() == 0 ? Number(a.real() * b.real()) : a * b;
}
inline Number quotient(Number a, Number b) {
  return a.imag() == 0 && b.imag() == 0 ? Number(a.real() / b.real()) : a / b;
}

// A column-major matrix, at first of zeros. A vector is one column.
class Dense {
 public:
  Dense(Index rows, Index columns, bool is_complex)
      : rows_(rows), columns_(columns), real_(size()), imaginary_(is_complex ? size() : 0) {}

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }
  [[nodiscard]] Index size() const { return rows_ * columns_; }
  [[nodiscard]] bool is_complex() const { return !imaginary_.empty(); }

  [[nodiscard]] Number at(Index row, Index column = 0) const {
    const Index index = column * rows_ + row;
    return {real_[index], is_complex() ? imaginary_[index] : 0};
  }

  void set(Index row, Index column, Number value) {
    const Index index = column * rows_ + row;
    real_[index] = value.real();
    if (is_complex()) imaginary_[index] = value.imag();
  }

  void add(Index row, Index column, Number value) { set(row, column, at(row, column) + value); }

  [[nodiscard]] Dense transposed() const;
  void conjugate();
  void scale(Number factor);

  // Replaces each real and each imaginary part by what `round` makes of it.
  void round_with(double (*round)(double));

  // These add `factor * other`, and `factor * a * b`.
  void add_multiple(Number factor, const Dense& other);
  void add_product(Number factor, const Dense& a, Dense b);

  // Becomes the x for which `triangle * x` is what it holds now.
  void solve(const Dense& triangle, bool is_lower);

 private:
  Index rows_;
  Index columns_;
  std::vector<double> real_;
  std::vector<double> imaginary_;
};

}  // namespace cudalabs::sim
