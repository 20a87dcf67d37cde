// The functions on symmetric matrices, of which only one half is stored.
#include "libraries/cublas/blas_call.h"

namespace cudalabs::sim {
namespace {

Dense load_symmetric(Job& job, const Operand& half) {
  Dense values = job.load(half);
  for (Index j = 0; j < values.columns(); ++j) {
    for (Index i = j + 1; i < values.rows(); ++i) {
      const Number value = half.part == Part::Lower ? values.at(i, j) : values.at(j, i);
      values.set(i, j, value);
      values.set(j, i, value);
    }
  }
  return values;
}

struct SymmetricProduct {
  Operand symmetric;
  bool is_on_left;
  Operand other;
  Operand output;
};

void queue_symmetric_product(Call& call, const LibraryContext& context, const void* alpha,
                             const void* beta, const SymmetricProduct& product) {
  const cudaDataType type = product.output.type->code;
  const Scalar factor = call.scalar("alpha", alpha, type, context);
  const Scalar old_factor = call.scalar("beta", beta, type, context);
  call.queue(context.stream, [=](Job& job) {
    Dense sum = job.load_output(job.load(old_factor), product.output);
    if (const Number value = job.load(factor); value != 0.0) {
      Dense left = load_symmetric(job, product.symmetric);
      Dense right = job.load(product.other);
      if (!product.is_on_left) std::swap(left, right);
      sum.add_product(value, left, std::move(right));
    }
    job.store(product.output, sum);
  });
}

int symv(BlasEntry entry, int uplo, int n, const void* alpha, Strided a, Strided x,
         const void* beta, Strided y) {
  return blas_call(entry, [&](Call& call, const LibraryContext& context) {
    const Part half = half_of(call, uplo);
    call.require_sizes({{"n", n}});
    call.require(x.step != 0 && y.step != 0, "incx or incy is 0");
    queue_symmetric_product(
        call, context, alpha, beta,
        {call.matrix("A", a.start, entry.type, n, n, {"lda", a.step}).only(half), true,
         call.vector("x", x.start, entry.type, n, {"incx", x.step}),
         call.vector("y", y.start, entry.type, n, {"incy", y.step})});
  });
}

int symm(BlasEntry entry, int side, int uplo, int m, int n, const void* alpha, Strided a, Strided b,
         const void* beta, Strided c) {
  return blas_call(entry, [&](Call& call, const LibraryContext& context) {
    const bool on_left = is_on_left(call, side);
    const Part half = half_of(call, uplo);
    call.require_sizes({{"m", m}, {"n", n}});
    const int size = on_left ? m : n;
    queue_symmetric_product(
        call, context, alpha, beta,
        {call.matrix("A", a.start, entry.type, size, size, {"lda", a.step}).only(half), on_left,
         call.matrix("B", b.start, entry.type, m, n, {"ldb", b.step}),
         call.matrix("C", c.start, entry.type, m, n, {"ldc", c.step})});
  });
}

// Adds a multiple of op(input) times its own transpose to one half of `output`.
void queue_rank_update(Call& call, const LibraryContext& context, const Scalar& alpha,
                       const Operand& input, Operation operation, const Scalar& beta,
                       const Operand& output) {
  call.queue(context.stream, [=](Job& job) {
    Dense sum = job.load_output(job.load(beta), output);
    if (const Number factor = job.load(alpha); factor != 0.0) {
      const Dense left = job.load(input, operation);
      sum.add_product(factor, left, left.transposed());
    }
    job.store(output, sum);
  });
}

int syr(BlasEntry entry, int uplo, int n, const void* alpha, Strided x, Strided a) {
  return blas_call(entry, [&](Call& call, const LibraryContext& context) {
    const Part half = half_of(call, uplo);
    call.require_sizes({{"n", n}});
    call.require(x.step != 0, "incx is 0");
    const Operand output = call.matrix("A", a.start, entry.type, n, n, {"lda", a.step}).only(half);
    queue_rank_update(call, context, call.scalar("alpha", alpha, entry.type, context),
                      call.vector("x", x.start, entry.type, n, {"incx", x.step}),
                      Operation::AsStored, {.value = 1}, output);
  });
}

int syrk(BlasEntry entry, int uplo, int trans, int n, int k, const void* alpha, Strided a,
         const void* beta, Strided c) {
  return blas_call(entry, [&](Call& call, const LibraryContext& context) {
    const Part half = half_of(call, uplo);
    const Operation operation =
        std::min(operation_of(call, {"trans", trans}), Operation::Transpose);
    call.require_sizes({{"n", n}, {"k", k}});
    const Operand input =
        matrix_before(call, operation, "A", a.start, entry.type, n, k, {"lda", a.step});
    const Operand output = call.matrix("C", c.start, entry.type, n, n, {"ldc", c.step}).only(half);
    queue_rank_update(call, context, call.scalar("alpha", alpha, entry.type, context), input,
                      operation, call.scalar("beta", beta, entry.type, context), output);
  });
}

}  // namespace

#define DEFINE_SYMMETRIC(T, type)                                                                 \
  int cublas##T##symv_v2(Handle handle, int uplo, int n, const void* alpha, const void* a,        \
                         int lda, const void* x, int incx, const void* beta, void* y, int incy) { \
    return symv({__func__, handle, type}, uplo, n, alpha, {a, lda}, {x, incx}, beta, {y, incy});  \
  }                                                                                               \
  int cublas##T##symm_v2(Handle handle, int side, int uplo, int m, int n, const void* alpha,      \
                         const void* a, int lda, const void* b, int ldb, const void* beta,        \
                         void* c, int ldc) {                                                      \
    return symm({__func__, handle, type}, side, uplo, m, n, alpha, {a, lda}, {b, ldb}, beta,      \
                {c, ldc});                                                                        \
  }                                                                                               \
  int cublas##T##syr_v2(Handle handle, int uplo, int n, const void* alpha, const void* x,         \
                        int incx, void* a, int lda) {                                             \
    return syr({__func__, handle, type}, uplo, n, alpha, {x, incx}, {a, lda});                    \
  }                                                                                               \
  int cublas##T##syrk_v2(Handle handle, int uplo, int trans, int n, int k, const void* alpha,     \
                         const void* a, int lda, const void* beta, void* c, int ldc) {            \
    return syrk({__func__, handle, type}, uplo, trans, n, k, alpha, {a, lda}, beta, {c, ldc});    \
  }

extern "C" {
FOR_EACH_BLAS_TYPE(DEFINE_SYMMETRIC)
}

}  // namespace cudalabs::sim
