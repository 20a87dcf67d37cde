/// @file
/// Lab 16: dense products with cuBLAS, and a sparse one with cuSPARSE.
///
/// Every dense matrix here is **row-major**, as in C++: element (i, j) of a matrix with `columns`
/// columns is at `i * columns + j`. Every size is at least 1. An output may hold anything at first,
/// NaN included. The products need not wait for the GPU, and throw if a library reports an error.
/// Each uses the handle that it is given.
#pragma once

#include <vector>

#include "../support/cublas_handle.h"
#include "../support/device_array.h"
#include "cusparse_objects.h"

/// Has cuBLAS compute `c = a * b`, where `a` is m x k, `b` is k x n and `c` is m x n. All three are
/// in device memory.
void multiply(cublasHandle_t cublas, const float* a, const float* b, float* c, int m, int n, int k);

/// Has cuBLAS compute `c = a * transpose(w)`, as a neural network's linear layer does. `a` is
/// m x k, `w` is n x k and `c` is m x n. All three are in device memory.
void multiply_by_transpose(cublasHandle_t cublas, const float* a, const float* w, float* c, int m,
                           int n, int k);

/// A matrix in compressed sparse row (CSR) form, in host memory. Indices count from 0.
struct CsrMatrix {
  int rows = 0;                     ///< Of the whole matrix, zeros included.
  int columns = 0;                  ///< Likewise.
  std::vector<float> values;        ///< The elements that are not 0, in row-major order.
  std::vector<int> column_indices;  ///< The column of each of `values`.
  /// Row i is `values[row_offsets[i]]` up to, but without, `values[row_offsets[i + 1]]`.
  std::vector<int> row_offsets;
};

/// Compresses `dense`, a matrix in host memory.
CsrMatrix compress(const std::vector<float>& dense, int rows, int columns);

/// A CsrMatrix whose arrays are in device memory.
struct DeviceCsrMatrix {
  /// Copies `matrix` to the device.
  explicit DeviceCsrMatrix(const CsrMatrix& matrix)
      : rows(matrix.rows),
        columns(matrix.columns),
        values(matrix.values),
        column_indices(matrix.column_indices),
        row_offsets(matrix.row_offsets) {}

  int rows;                                 ///< See CsrMatrix::rows.
  int columns;                              ///< See CsrMatrix::columns.
  course::DeviceArray<float> values;        ///< See CsrMatrix::values.
  course::DeviceArray<int> column_indices;  ///< See CsrMatrix::column_indices.
  course::DeviceArray<int> row_offsets;     ///< See CsrMatrix::row_offsets.
};

/// Has cuSPARSE compute `y = a * x`. The vectors are in device memory: `x` has `a.columns` elements
/// and `y` has `a.rows`.
void multiply_sparse(cusparseHandle_t cusparse, const DeviceCsrMatrix& a, const float* x, float* y);
