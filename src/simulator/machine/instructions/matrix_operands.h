// Reads the shapes and the types in the names of tensor-core instructions.
#pragma once

#include "machine/fragment.h"
#include "machine/instructions/decoder.h"

namespace cudalabs::sim {

// A product of an m by k matrix and a k by n one.
struct MatrixShape {
  // The GPU multiplies this shape with the factors swapped, and so holds the sums transposed.
  [[nodiscard]] bool is_swapped() const { return n == 32; }

  [[nodiscard]] Fragment a(const MatrixElement& element) const;
  [[nodiscard]] Fragment b(const MatrixElement& element) const;
  [[nodiscard]] Fragment sums(const MatrixElement& element) const;

  int m = 0;
  int n = 0;
  int k = 0;
};

// Also takes .sync.aligned, which all these instructions have.
MatrixShape take_matrix_shape(Decoder& decoder);

// Takes all the element types, and returns them in order.
std::vector<MatrixElement> take_matrix_elements(Decoder& decoder);

// The registers of "{a, b}", or of a lone "a".
std::vector<ptx::Operand> elements_of(const ptx::Operand& operand);

}  // namespace cudalabs::sim
