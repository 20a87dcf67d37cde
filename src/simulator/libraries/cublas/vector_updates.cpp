// The functions of level 1 that change vectors. With n <= 0 they succeed and do nothing.
#include "libraries/cublas/blas_call.h"

namespace cudalabs::sim {
namespace {

using PairUpdate = std::function<void(Job&, const Operand& x, const Operand& y)>;

void queue_for_pair(Call& call, const LibraryContext& context, cudaDataType type, int n, Strided x,
                    Strided y, const PairUpdate& update) {
  const Operand first = call.vector("x", x.start, type, n, {"incx", x.step});
  const Operand second = call.vector("y", y.start, type, n, {"incy", y.step});
  call.queue(context.stream, [=](Job& job) { update(job, first, second); });
}

int axpy(BlasEntry entry, int n, const void* alpha, cudaDataType alpha_type, Strided x, Strided y) {
  return blas_call(entry, [&](Call& call, const LibraryContext& context) {
    if (n <= 0) return;
    const Scalar factor = call.scalar("alpha", alpha, alpha_type, context);
    queue_for_pair(call, context, entry.type, n, x, y,
                   [=](Job& job, const Operand& from, const Operand& to) {
                     Dense sum = job.load_scaled(job.load(factor), from);
                     sum.add_multiple(1, job.load(to));
                     job.store(to, sum);
                   });
  });
}

int scal(BlasEntry entry, int n, const void* alpha, cudaDataType alpha_type, Strided x) {
  return blas_call(entry, [&](Call& call, const LibraryContext& context) {
    if (n <= 0 || x.step <= 0) return;
    const Scalar factor = call.scalar("alpha", alpha, alpha_type, context);
    const Operand vector = call.vector("x", x.start, entry.type, n, {"incx", x.step});
    call.queue(context.stream, [=](Job& job) {
      Dense values = job.load(vector);  // even for a factor of 0, since a NaN stays one
      values.scale(job.load(factor));
      job.store(vector, values);
    });
  });
}

int copy_vector(BlasEntry entry, int n, Strided x, Strided y) {
  return blas_call(entry, [&](Call& call, const LibraryContext& context) {
    if (n <= 0) return;
    queue_for_pair(
        call, context, entry.type, n, x, y,
        [](Job& job, const Operand& from, const Operand& to) { job.store(to, job.load(from)); });
  });
}

int swap_vectors(BlasEntry entry, int n, Strided x, Strided y) {
  return blas_call(entry, [&](Call& call, const LibraryContext& context) {
    if (n <= 0) return;
    queue_for_pair(call, context, entry.type, n, x, y,
                   [](Job& job, const Operand& one, const Operand& other) {
                     const Dense values = job.load(one);
                     job.store(one, job.load(other));
                     job.store(other, values);
                   });
  });
}

int rot(BlasEntry entry, int n, Strided x, Strided y, const void* c, const void* s,
        cudaDataType sine_type) {
  return blas_call(entry, [&](Call& call, const LibraryContext& context) {
    if (n <= 0) return;
    const Scalar cosine = call.scalar("c", c, real_type_of(entry.type), context);
    const Scalar sine = call.scalar("s", s, sine_type, context);
    const auto rotate = [=](Job& job, const Operand& one, const Operand& other) {
      const Dense old_x = job.load(one);
      Dense new_y = job.load(other);
      Dense new_x = old_x;
      new_x.scale(job.load(cosine));
      new_x.add_multiple(job.load(sine), new_y);
      new_y.scale(job.load(cosine));
      new_y.add_multiple(-std::conj(job.load(sine)), old_x);
      job.store(one, new_x);
      job.store(other, new_y);
    };
    queue_for_pair(call, context, entry.type, n, x, y, rotate);
  });
}

}  // namespace

// `Letters` names the type of the vectors and, if it is another, that of the scalar.
#define DEFINE_SCALINGS(Letters, type, scalar_type)                                          \
  int cublas##Letters##scal_v2(Handle handle, int n, const void* alpha, void* x, int incx) { \
    return scal({__func__, handle, type}, n, alpha, scalar_type, {x, incx});                 \
  }                                                                                          \
  int cublas##Letters##rot_v2(Handle handle, int n, void* x, int incx, void* y, int incy,    \
                              const void* c, const void* s) {                                \
    return rot({__func__, handle, type}, n, {x, incx}, {y, incy}, c, s, scalar_type);        \
  }

#define DEFINE_VECTOR_UPDATES(T, type)                                                       \
  DEFINE_SCALINGS(T, type, type)                                                             \
  int cublas##T##axpy_v2(Handle handle, int n, const void* alpha, const void* x, int incx,   \
                         void* y, int incy) {                                                \
    return axpy({__func__, handle, type}, n, alpha, type, {x, incx}, {y, incy});             \
  }                                                                                          \
  int cublas##T##copy_v2(Handle handle, int n, const void* x, int incx, void* y, int incy) { \
    return copy_vector({__func__, handle, type}, n, {x, incx}, {y, incy});                   \
  }                                                                                          \
  int cublas##T##swap_v2(Handle handle, int n, void* x, int incx, void* y, int incy) {       \
    return swap_vectors({__func__, handle, type}, n, {x, incx}, {y, incy});                  \
  }

extern "C" {

FOR_EACH_BLAS_TYPE(DEFINE_VECTOR_UPDATES)
DEFINE_SCALINGS(Cs, CUDA_C_32F, CUDA_R_32F)
DEFINE_SCALINGS(Zd, CUDA_C_64F, CUDA_R_64F)

int cublasAxpyEx(Handle handle, int n, const void* alpha, cudaDataType alpha_type, const void* x,
                 cudaDataType x_type, int incx, void* y, cudaDataType y_type, int incy,
                 cudaDataType /*execution_type*/) {
  if (x_type != y_type) return kBlasNotSupported;
  return axpy({__func__, handle, x_type}, n, alpha, alpha_type, {x, incx}, {y, incy});
}

int cublasScalEx(Handle handle, int n, const void* alpha, cudaDataType alpha_type, void* x,
                 cudaDataType x_type, int incx, cudaDataType /*execution_type*/) {
  return scal({__func__, handle, x_type}, n, alpha, alpha_type, {x, incx});
}

}  // extern "C"

}  // namespace cudalabs::sim
