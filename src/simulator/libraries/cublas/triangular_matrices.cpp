// Products with triangular matrices, and the solutions of their equations.
#include "libraries/cublas/blas_call.h"

namespace cudalabs::sim {
namespace {

enum class TriangleTask : std::uint8_t { Multiply, Solve };

// As the caller gives it.
struct TriangleArguments {
  int uplo;
  int trans;
  int diag;
  Strided a;
};

class Triangle {
 public:
  Triangle(Call& call, const TriangleArguments& given, cudaDataType type, int size, bool on_left)
      : half_(half_of(call, given.uplo)),
        operation_(operation_of(call, {"trans", given.trans})),
        has_unit_diagonal_(given.diag == 1),
        is_on_left_(on_left),
        matrix_(call.matrix("A", given.a.start, type, size, size, {"lda", given.a.step})) {
    call.require_choice({"diag", given.diag}, 2);
  }

  [[nodiscard]] Dense apply(Job& job, TriangleTask task, Dense other) const {
    Dense triangle = load(job);
    bool is_lower = (half_ == Part::Lower) == (operation_ == Operation::AsStored);
    if (!is_on_left_) {  // x * t is the transpose of transpose(t) * transpose(x)
      triangle = triangle.transposed();
      other = other.transposed();
      is_lower = !is_lower;
    }
    if (task == TriangleTask::Solve) {
      other.solve(triangle, is_lower);
    } else {
      Dense product(other.rows(), other.columns(), other.is_complex());
      product.add_product(1, triangle, std::move(other));
      other = std::move(product);
    }
    return is_on_left_ ? other : other.transposed();
  }

 private:
  [[nodiscard]] Dense load(Job& job) const {
    if (!has_unit_diagonal_) return job.load(matrix_.only(half_), operation_);
    const Part part = half_ == Part::Lower ? Part::BelowDiagonal : Part::AboveDiagonal;
    Dense values = job.load(matrix_.only(part), operation_);
    for (Index i = 0; i < values.rows(); ++i) {
      values.set(i, i, 1);
    }
    return values;
  }

  Part half_;
  Operation operation_;
  bool has_unit_diagonal_;
  bool is_on_left_;
  Operand matrix_;
};

int triangle_and_vector(BlasEntry entry, TriangleTask task, TriangleArguments given, int n,
                        Strided x) {
  return blas_call(entry, [&](Call& call, const LibraryContext& context) {
    call.require_sizes({{"n", n}});
    const Triangle triangle(call, given, entry.type, n, true);
    call.require(x.step != 0, "incx is 0");
    const Operand vector = call.vector("x", x.start, entry.type, n, {"incx", x.step});
    call.queue(context.stream,
               [=](Job& job) { job.store(vector, triangle.apply(job, task, job.load(vector))); });
  });
}

int triangle_and_matrix(BlasEntry entry, TriangleTask task, int side, TriangleArguments given,
                        int m, int n, const void* alpha, Strided b, Strided c) {
  return blas_call(entry, [&](Call& call, const LibraryContext& context) {
    const bool on_left = is_on_left(call, side);
    call.require_sizes({{"m", m}, {"n", n}});
    const Triangle triangle(call, given, entry.type, on_left ? m : n, on_left);
    const Operand input = call.matrix("B", b.start, entry.type, m, n, {"ldb", b.step});
    const Operand output = task == TriangleTask::Solve
                               ? input
                               : call.matrix("C", c.start, entry.type, m, n, {"ldc", c.step});
    if (m == 0 || n == 0) return;
    const Scalar scalar = call.scalar("alpha", alpha, entry.type, context);
    call.queue(context.stream, [=](Job& job) {
      const Number factor = job.load(scalar);
      const Dense values = job.load_scaled(factor, input);
      job.store(output, factor == 0.0 ? values : triangle.apply(job, task, values));
    });
  });
}

}  // namespace

#define DEFINE_TRIANGLE_AND_VECTOR(name, type, task)                                        \
  int cublas##name##_v2(Handle handle, int uplo, int trans, int diag, int n, const void* a, \
                        int lda, void* x, int incx) {                                       \
    return triangle_and_vector({__func__, handle, type}, TriangleTask::task,                \
                               {uplo, trans, diag, {a, lda}}, n, {x, incx});                \
  }

#define DEFINE_TRIANGULAR(T, type)                                                              \
  DEFINE_TRIANGLE_AND_VECTOR(T##trmv, type, Multiply)                                           \
  DEFINE_TRIANGLE_AND_VECTOR(T##trsv, type, Solve)                                              \
  int cublas##T##trmm_v2(Handle handle, int side, int uplo, int trans, int diag, int m, int n,  \
                         const void* alpha, const void* a, int lda, const void* b, int ldb,     \
                         void* c, int ldc) {                                                    \
    return triangle_and_matrix({__func__, handle, type}, TriangleTask::Multiply, side,          \
                               {uplo, trans, diag, {a, lda}}, m, n, alpha, {b, ldb}, {c, ldc}); \
  }                                                                                             \
  int cublas##T##trsm_v2(Handle handle, int side, int uplo, int trans, int diag, int m, int n,  \
                         const void* alpha, const void* a, int lda, void* b, int ldb) {         \
    return triangle_and_matrix({__func__, handle, type}, TriangleTask::Solve, side,             \
                               {uplo, trans, diag, {a, lda}}, m, n, alpha, {b, ldb}, {b, ldb}); \
  }

extern "C" {
FOR_EACH_BLAS_TYPE(DEFINE_TRIANGULAR)
}

}  // namespace cudalabs::sim
