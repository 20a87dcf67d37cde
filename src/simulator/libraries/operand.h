// An argument of a library's function that lies in device memory.
#pragma once

#include <optional>
#include <string>

#include "libraries/elements.h"
#include "machine/address_map.h"

namespace cudalabs::sim {

// The elements of a matrix that a function touches. The others may hold anything.
enum class Part : std::uint8_t { All, Lower, Upper, BelowDiagonal, AboveDiagonal };

// How a matrix is used. cuBLAS and cuSPARSE give their operations these numbers.
enum class Operation : int { AsStored, Transpose, ConjugateTranspose };

// A column-major matrix. A vector has one column.
struct Operand {
  [[nodiscard]] Operand shifted(Index elements) const {
    Operand result = *this;
    result.start += static_cast<Address>(elements) * type->bytes;
    return result;
  }

  [[nodiscard]] Operand only(Part wanted) const {
    Operand result = *this;
    result.part = wanted;
    return result;
  }

  std::string name;  // as in NVIDIA's manual
  Address start = 0;
  const ElementType* type = nullptr;
  Index rows = 1;
  Index columns = 1;
  Index row_step = 1;  // in elements; if it is negative, the last row is at `start`
  Index column_step = 0;
  Part part = Part::All;

  // For findings.
  std::string layout;       // "a 3 x 4 matrix with lda = 5"
  std::string size_advice;  // for when that does not fit its buffer
  std::string_view advice_if_on_host;
  std::string_view advice_if_unwritten;
};

// A factor such as alpha. The handle's pointer mode says where it is.
struct Scalar {
  Number value;
  std::optional<Operand> on_device;
};

}  // namespace cudalabs::sim
