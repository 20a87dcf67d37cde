// cublasSetVector and its kin, which are copies with a pitch.
#include "runtime/transfers.h"

#include "libraries/cublas/blas_call.h"

namespace cudalabs::sim {
namespace {

// A vector is a matrix of one row, whose leading dimension is its increment.
int copy_matrix(const char* name, int rows, int columns, int element_bytes, Strided from,
                Strided to, cudaMemcpyKind kind, Submission how = {}) {
  return library_call(name, kBlasCodes, [&](Call& call) {
    call.require_sizes({{"the number of rows", rows}, {"the number of elements", columns}});
    call.require(element_bytes > 0 && from.step > 0 && to.step > 0,
                 "the size of an element, increments and leading dimensions must be at least 1");
    const std::size_t bytes = element_bytes;
    Extent extent = {rows * bytes, static_cast<std::size_t>(columns)};
    const bool has_no_gaps = columns == 1 || (from.step == rows && to.step == rows);
    if (has_no_gaps) extent = {extent.width * extent.height};
    const cudaError_t status = [&] {
      try {
        return copy(call.runtime(), {to.start, to.step * bytes}, {from.start, from.step * bytes},
                    extent, kind, how);
      } catch (const Refusal& refusal) {
        return refusal.status;
      }
    }();
    if (status != cudaSuccess) throw Call::Failed{kBlasMappingError};
  });
}

}  // namespace

#define DEFINE_TRANSFERS(Verb, kind)                                                               \
  int cublas##Verb##Vector(int n, int bytes, const void* x, int incx, void* y, int incy) {         \
    return copy_matrix(__func__, 1, n, bytes, {x, incx}, {y, incy}, kind);                         \
  }                                                                                                \
  int cublas##Verb##VectorAsync(int n, int bytes, const void* x, int incx, void* y, int incy,      \
                                cudaStream_t stream) {                                             \
    return copy_matrix(__func__, 1, n, bytes, {x, incx}, {y, incy}, kind, {stream, true});         \
  }                                                                                                \
  int cublas##Verb##Matrix(int rows, int columns, int bytes, const void* a, int lda, void* b,      \
                           int ldb) {                                                              \
    return copy_matrix(__func__, rows, columns, bytes, {a, lda}, {b, ldb}, kind);                  \
  }                                                                                                \
  int cublas##Verb##MatrixAsync(int rows, int columns, int bytes, const void* a, int lda, void* b, \
                                int ldb, cudaStream_t stream) {                                    \
    return copy_matrix(__func__, rows, columns, bytes, {a, lda}, {b, ldb}, kind, {stream, true});  \
  }

extern "C" {
DEFINE_TRANSFERS(Set, cudaMemcpyHostToDevice)
DEFINE_TRANSFERS(Get, cudaMemcpyDeviceToHost)
}

}  // namespace cudalabs::sim
