// What every computing function of cuBLAS does first.
#pragma once

#include "libraries/handles.h"

namespace cudalabs::sim {

inline constexpr StatusCodes kBlasCodes = {
    .no_device = 1, .bad_handle = 1, .invalid_value = 7, .execution_failed = 13};
inline constexpr int kBlasMappingError = 11;
inline constexpr int kBlasNotSupported = 15;

// The function that was called, with the type of elements that its name gives.
struct BlasEntry {
  const char* name;
  Handle handle;
  cudaDataType type;
};

// A vector with its increment, or a matrix with its leading dimension, as the caller gives it.
struct Strided {
  const void* start;
  int step;
};

inline int blas_call(const BlasEntry& entry,
                     const std::function<void(Call&, const LibraryContext&)>& body) {
  return library_call(entry.name, kBlasCodes,
                      [&](Call& call) { body(call, Contexts::find(call, entry.handle)); });
}

inline Operation operation_of(const Call& call, Named operation) {
  call.require_choice(operation, 3);
  return static_cast<Operation>(operation.value);
}

inline bool is_on_left(const Call& call, int side) {
  call.require_choice({"side", side}, 2);
  return side == 0;
}

// The half of a matrix that a cublasFillMode_t names.
inline Part half_of(const Call& call, int uplo) {
  call.require_choice({"uplo", uplo}, 2);
  return uplo == 0 ? Part::Lower : Part::Upper;
}

// The matrix that has `rows` and `columns` once `operation` has been applied to it.
inline Operand matrix_before(Call& call, Operation operation, const char* name, const void* start,
                             cudaDataType type, Index rows, Index columns,
                             Named leading_dimension) {
  if (operation != Operation::AsStored) std::swap(rows, columns);
  return call.matrix(name, start, type, rows, columns, leading_dimension);
}

// Most functions come in four kinds, which a letter of the name tells apart.
#define FOR_EACH_BLAS_TYPE(DEFINE) \
  DEFINE(S, CUDA_R_32F) DEFINE(D, CUDA_R_64F) DEFINE(C, CUDA_C_32F) DEFINE(Z, CUDA_C_64F)

}  // namespace cudalabs::sim
