// What cuSPARSE's generic API is told about matrices and vectors.
#pragma once

#include "libraries/handles.h"

namespace cudalabs::sim {

inline constexpr StatusCodes kSparseCodes = {
    .no_device = 1, .bad_handle = 3, .invalid_value = 3, .execution_failed = 6};
inline constexpr int kSparseNotSupported = 10;

// The simulator needs no workspace. It asks for one so that a program must provide it.
inline constexpr Index kSparseWorkspaceBytes = 8;

enum class SparseFormat : int { Csr = 1, Csc, Coo };  // as cusparseFormat_t

struct IndexArray {
  void* start;
  cudaDataType type;
};

struct SparseDescriptor {
  SparseFormat format;
  Index rows;
  Index columns;
  Index count;       // of the elements that are stored
  IndexArray major;  // the offsets, or for COO the row indices
  IndexArray minor;  // the column indices, or for CSC the row indices
  void* values;
  cudaDataType type;
  int base;  // the first index: 0 or 1
};

struct DenseDescriptor {
  Index rows;
  Index columns;
  Index leading_dimension;
  void* values;
  cudaDataType type;
  bool is_row_major = false;
  bool is_vector = false;
};

using SparseDescriptors = Handles<SparseDescriptor>;
using DenseDescriptors = Handles<DenseDescriptor>;

inline int sparse_call(const char* name, Handle handle,
                       const std::function<void(Call&, const LibraryContext&)>& body) {
  return library_call(name, kSparseCodes,
                      [&](Call& call) { body(call, Contexts::find(call, handle)); });
}

}  // namespace cudalabs::sim
