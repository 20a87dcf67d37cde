// The functions of level 1 that make one number of a vector.
#include <memory>

#include "libraries/cublas/blas_call.h"

namespace cudalabs::sim {
namespace {

struct ResultPlace {
  void* pointer;
  cudaDataType type;
};

// A result for the host makes the call wait. One for the device does not.
void queue_reduction(Call& call, const LibraryContext& context, ResultPlace result,
                     const std::function<Number(Job&)>& reduce) {
  const auto place = call.scalar_on_device("the result", result.pointer, result.type, context);
  if (place) {
    call.queue(context.stream, [=](Job& job) {
      Dense value(1, 1, place->type->is_complex);
      value.set(0, 0, reduce(job));
      job.store(*place, value);
    });
    return;
  }
  const auto value = std::make_shared<Number>();
  call.queue(
      context.stream, [=](Job& job) { *value = reduce(job); }, Call::Host::Waits);
  element_type(result.type).write(result.pointer, *value);
}

int dot(BlasEntry entry, int n, Strided x, Strided y, bool conjugates, ResultPlace result) {
  return blas_call(entry, [&](Call& call, const LibraryContext& context) {
    const Operand first = call.vector("x", x.start, entry.type, std::max(n, 0), {"incx", x.step});
    const Operand second = call.vector("y", y.start, entry.type, std::max(n, 0), {"incy", y.step});
    queue_reduction(call, context, result, [=](Job& job) {
      Dense left = job.load(first);
      if (conjugates) left.conjugate();
      const Dense right = job.load(second);
      Number sum = 0;
      for (Index i = 0; i < left.size(); ++i) {
        sum += times(left.at(i), right.at(i));
      }
      return sum;
    });
  });
}

// BLAS measures a complex number by the sum of its parts' sizes.
double blas_size(Number value) { return std::abs(value.real()) + std::abs(value.imag()); }

double sum_of_sizes(const Dense& x) {
  double sum = 0;
  for (Index i = 0; i < x.size(); ++i) {
    sum += blas_size(x.at(i));
  }
  return sum;
}

// The square of a double can overflow, but not as a long double.
double euclidean_norm(const Dense& x) {
  long double sum = 0;
  for (Index i = 0; i < x.size(); ++i) {
    sum += std::norm(std::complex<long double>(x.at(i)));
  }
  return static_cast<double>(std::sqrt(sum));
}

// It counts from 1, as Fortran does.
template <typename Beats>
double place_of_extreme(const Dense& x) {
  Index best = 0;
  for (Index i = 1; i < x.size(); ++i) {
    if (Beats()(blas_size(x.at(i)), blas_size(x.at(best)))) best = i;
  }
  return x.size() == 0 ? 0 : static_cast<double>(best + 1);
}

int measure(BlasEntry entry, int n, Strided x, double (*function)(const Dense&),
            ResultPlace result) {
  return blas_call(entry, [&](Call& call, const LibraryContext& context) {
    const int count = n > 0 && x.step > 0 ? n : 0;
    const Operand vector = call.vector("x", x.start, entry.type, count, {"incx", x.step});
    queue_reduction(call, context, result, [=](Job& job) { return function(job.load(vector)); });
  });
}

}  // namespace

#define DEFINE_DOT(name, type, conjugates)                                                      \
  int cublas##name##_v2(Handle handle, int n, const void* x, int incx, const void* y, int incy, \
                        void* result) {                                                         \
    return dot({__func__, handle, type}, n, {x, incx}, {y, incy}, conjugates, {result, type});  \
  }

#define DEFINE_MEASURE(name, type, function, result_type)                                    \
  int cublas##name##_v2(Handle handle, int n, const void* x, int incx, void* result) {       \
    return measure({__func__, handle, type}, n, {x, incx}, function, {result, result_type}); \
  }

#define DEFINE_MEASURES(Letters, letter, type)                                        \
  DEFINE_MEASURE(Letters##asum, type, sum_of_sizes, real_type_of(type))               \
  DEFINE_MEASURE(Letters##nrm2, type, euclidean_norm, real_type_of(type))             \
  DEFINE_MEASURE(I##letter##amax, type, place_of_extreme<std::greater<>>, CUDA_R_32I) \
  DEFINE_MEASURE(I##letter##amin, type, place_of_extreme<std::less<>>, CUDA_R_32I)

extern "C" {

DEFINE_DOT(Sdot, CUDA_R_32F, false)
DEFINE_DOT(Ddot, CUDA_R_64F, false)
DEFINE_DOT(Cdotu, CUDA_C_32F, false)
DEFINE_DOT(Cdotc, CUDA_C_32F, true)
DEFINE_DOT(Zdotu, CUDA_C_64F, false)
DEFINE_DOT(Zdotc, CUDA_C_64F, true)
DEFINE_MEASURES(S, s, CUDA_R_32F)
DEFINE_MEASURES(D, d, CUDA_R_64F)
DEFINE_MEASURES(Sc, c, CUDA_C_32F)
DEFINE_MEASURES(Dz, z, CUDA_C_64F)

int cublasDotEx(Handle handle, int n, const void* x, cudaDataType x_type, int incx, const void* y,
                cudaDataType y_type, int incy, void* result, cudaDataType result_type,
                cudaDataType /*execution_type*/) {
  if (x_type != y_type || x_type != result_type) return kBlasNotSupported;
  return dot({__func__, handle, x_type}, n, {x, incx}, {y, incy}, false, {result, result_type});
}

int cublasNrm2Ex(Handle handle, int n, const void* x, cudaDataType x_type, int incx, void* result,
                 cudaDataType result_type, cudaDataType /*execution_type*/) {
  if (result_type != real_type_of(x_type)) return kBlasNotSupported;
  return measure({__func__, handle, x_type}, n, {x, incx}, euclidean_norm, {result, result_type});
}

}  // extern "C"

}  // namespace cudalabs::sim
