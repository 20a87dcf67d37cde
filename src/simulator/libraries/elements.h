// The types of the libraries' elements, and their conversion to and from a Number.
#pragma once

#include <library_types.h>

#include <cstddef>

#include "libraries/dense.h"

namespace cudalabs::sim {

struct ElementType {
  cudaDataType code;
  Index bytes;
  const char* noun;
  bool is_complex;
  Number (*read)(const void* element);
  void (*write)(void* element, Number value);
};

// Throws Unsupported for a type that the simulator lacks.
const ElementType& element_type(cudaDataType code);

// The type of a complex type's parts. Any other type is its own.
cudaDataType real_type_of(cudaDataType code);

// What tensor cores make of their inputs.
double rounded_to_half(double value);
double rounded_to_bfloat(double value);
double rounded_to_tf32(double value);

}  // namespace cudalabs::sim
