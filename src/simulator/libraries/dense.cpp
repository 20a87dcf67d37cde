#include "libraries/dense.h"

#include <algorithm>

namespace cudalabs::sim {
namespace {

// A tile of this many rows and columns of `a` stays in the processor's cache.
constexpr Index kTile = 128;

// Adds to one column of a result its share of a tile of `a`, whose columns are `step` apart.
void add_columns(const double* a, Index step, const double* factors, Index rows, Index columns,
                 double* __restrict sums) {
  Index column = 0;
  for (; column + 4 <= columns; column += 4) {  // four at a time, to store each sum less often
    const double* const first = a + column * step;
    const double* const f = factors + column;
    for (Index row = 0; row < rows; ++row) {
      sums[row] += (first[row] * f[0] + first[step + row] * f[1]) +
                   (first[2 * step + row] * f[2] + first[3 * step + row] * f[3]);
    }
  }
  for (; column < columns; ++column) {
    for (Index row = 0; row < rows; ++row) {
      sums[row] += a[column * step + row] * factors[column];
    }
  }
}

// c += a * b, where a is m x k and b is k x n.
void add_real_product(const double* a, const double* b, double* c, Index m, Index n, Index k) {
  for (Index inner = 0; inner < k; inner += kTile) {
    for (Index row = 0; row < m; row += kTile) {
      for (Index column = 0; column < n; ++column) {
        add_columns(a + inner * m + row, m, b + column * k + inner, std::min(kTile, m - row),
                    std::min(kTile, k - inner), c + column * m + row);
      }
    }
  }
}

}  // namespace

Dense Dense::transposed() const {
  Dense result(columns_, rows_, is_complex());
  for (Index j = 0; j < columns_; ++j) {
    for (Index i = 0; i < rows_; ++i) {
      result.set(j, i, at(i, j));
    }
  }
  return result;
}

void Dense::conjugate() {
  for (double& part : imaginary_) {
    part = -part;
  }
}

void Dense::scale(Number factor) {
  if (factor == 1.0) return;
  for (Index i = 0; i < size(); ++i) {
    set(i, 0, times(factor, at(i)));
  }
}

void Dense::round_with(double (*round)(double)) {
  std::ranges::transform(real_, real_.begin(), round);
  std::ranges::transform(imaginary_, imaginary_.begin(), round);
}

void Dense::add_multiple(Number factor, const Dense& other) {
  for (Index i = 0; i < size(); ++i) {
    add(i, 0, times(factor, other.at(i)));
  }
}

void Dense::add_product(Number factor, const Dense& a, Dense b) {
  const auto add_part = [&](const std::vector<double>& left, const std::vector<double>& right,
                            std::vector<double>& sums) {
    add_real_product(left.data(), right.data(), sums.data(), rows_, columns_, a.columns_);
  };
  b.scale(factor);
  add_part(a.real_, b.real_, real_);
  if (!is_complex()) return;
  add_part(a.real_, b.imaginary_, imaginary_);
  add_part(a.imaginary_, b.real_, imaginary_);
  b.conjugate();  // i * i = -1
  add_part(a.imaginary_, b.imaginary_, real_);
}

void Dense::solve(const Dense& triangle, bool is_lower) {
  for (Index column = 0; column < columns_; ++column) {
    for (Index step = 0; step < rows_; ++step) {
      const Index known = is_lower ? step : rows_ - 1 - step;
      const Number x = quotient(at(known, column), triangle.at(known, known));
      set(known, column, x);
      const Index end = is_lower ? rows_ : known;
      for (Index row = is_lower ? known + 1 : 0; row < end; ++row) {
        add(row, column, -times(triangle.at(row, known), x));
      }
    }
  }
}

}  // namespace cudalabs::sim
