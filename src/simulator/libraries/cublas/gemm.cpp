// The general matrix product, alone and in batches, in every precision.
#include <array>

#include "libraries/cublas/blas_call.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

// cublasComputeType_t. One more than each of the first four is its pedantic form.
enum ComputeType : int {
  kComputeHalf = 64,
  kComputeFloat = 68,
  kComputeDouble = 70,
  kComputeInt = 72,
  kComputeFastHalf = 74,
  kComputeFastBfloat = 75,
  kComputeFastTf32 = 77,
  kComputeEmulatedFloat = 78,
  kComputeEmulatedDouble = 79,
};

constexpr int kTf32MathMode = 3;

struct GemmTypes {
  int compute;
  cudaDataType inputs;
  cudaDataType output;
  cudaDataType scalars;
};

constexpr auto kGemmTypes = std::to_array<GemmTypes>({
    {kComputeHalf, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},
    {kComputeInt, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I},
    {kComputeFloat, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F},
    {kComputeFloat, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F},
    {kComputeFloat, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F},
    {kComputeFloat, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F},
    {kComputeFloat, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F},
    {kComputeFloat, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {kComputeFloat, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {kComputeDouble, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {kComputeDouble, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
});

// A, B or C, as the caller gives it.
struct GemmMatrix {
  const void* start;
  cudaDataType type;
  int leading_dimension;
  Index stride = 0;  // from one matrix of a batch to the next
};

enum class Batching : std::uint8_t { None, ByStride, ByPointers };

struct GemmArguments {
  int transa;
  int transb;
  int m;
  int n;
  int k;
  const void* alpha;
  GemmMatrix a;
  GemmMatrix b;
  const void* beta;
  GemmMatrix c;
  int compute;
  Batching batching = Batching::None;
  int count = 1;
};

constexpr int compute_type_for(cudaDataType type) {
  if (type == CUDA_R_16F) return kComputeHalf;
  return type == CUDA_R_64F || type == CUDA_C_64F ? kComputeDouble : kComputeFloat;
}

int plain_compute_type(int compute) {
  if (compute == kComputeEmulatedDouble) return kComputeDouble;
  if (compute >= kComputeFastHalf && compute <= kComputeEmulatedFloat) return kComputeFloat;
  return compute - compute % 2;
}

cudaDataType type_of_scalars(const Call& call, const GemmArguments& given) {
  for (const GemmTypes& types : kGemmTypes) {
    if (types.compute == plain_compute_type(given.compute) && types.inputs == given.a.type &&
        types.inputs == given.b.type && types.output == given.c.type)
      return types.scalars;
  }
  call.refuse(kBlasNotSupported, "the types of A, B and C do not go with the compute type");
}

using InputRounding = double (*)(double);

// Null unless the caller lets tensor cores shorten floats.
InputRounding input_rounding(const GemmArguments& given, const LibraryContext& context) {
  if (real_type_of(given.a.type) != CUDA_R_32F) return nullptr;
  if (given.compute == kComputeFastHalf) return rounded_to_half;
  if (given.compute == kComputeFastBfloat) return rounded_to_bfloat;
  const bool by_math_mode =
      given.compute == kComputeFloat && context.math_mode % 16 == kTf32MathMode;
  return given.compute == kComputeFastTf32 || by_math_mode ? rounded_to_tf32 : nullptr;
}

// The matrices that one of A, B and C stands for.
class MatrixBatch {
 public:
  MatrixBatch(Call& call, const GemmArguments& given, const GemmMatrix& matrix, Operand first)
      : first_(std::move(first)),
        stride_(matrix.stride),
        is_batch_(given.batching != Batching::None) {
    if (given.batching == Batching::ByPointers) {
      pointers_ = call.array(first_.name + "array", matrix.start, CUDA_R_64I, given.count);
      pointers_->advice_if_on_host = "The array of pointers must itself be in device memory.";
    } else if (is_batch_) {
      first_.layout += text(" and stride", first_.name, " = ", stride_);
      first_.size_advice += " The stride, from one matrix to the next, is in elements.";
    }
  }

  [[nodiscard]] Operand at(Job& job, Index index) const {
    Operand matrix = first_.shifted(index * stride_);
    if (pointers_) matrix.start = job.load_pointer(*pointers_, index);
    if (is_batch_) matrix.name += text("[", index, "]");
    return matrix;
  }

 private:
  Operand first_;
  Index stride_;
  bool is_batch_;
  std::optional<Operand> pointers_;
};

void queue_gemm(Call& call, const LibraryContext& context, const GemmArguments& given) {
  const Operation op_a = operation_of(call, {"transa", given.transa});
  const Operation op_b = operation_of(call, {"transb", given.transb});
  call.require_sizes({{"m", given.m}, {"n", given.n}, {"k", given.k}, {"batchCount", given.count}});
  const cudaDataType scalars = type_of_scalars(call, given);
  const auto batch_of = [&](const GemmMatrix& matrix, Operation operation, const char* name,
                            const char* step_name, int rows, int columns) {
    return MatrixBatch(call, given, matrix,
                       matrix_before(call, operation, name, matrix.start, matrix.type, rows,
                                     columns, {step_name, matrix.leading_dimension}));
  };
  const MatrixBatch a = batch_of(given.a, op_a, "A", "lda", given.m, given.k);
  const MatrixBatch b = batch_of(given.b, op_b, "B", "ldb", given.k, given.n);
  const MatrixBatch c = batch_of(given.c, Operation::AsStored, "C", "ldc", given.m, given.n);
  if (given.m == 0 || given.n == 0 || given.count == 0) return;
  if (given.a.type == CUDA_R_8I &&
      (given.a.leading_dimension % 4 != 0 || given.b.leading_dimension % 4 != 0))
    call.refuse(kBlasNotSupported, "with 8-bit integers, lda and ldb must be multiples of 4");

  const Scalar alpha = call.scalar("alpha", given.alpha, scalars, context);
  const Scalar beta = call.scalar("beta", given.beta, scalars, context);
  const InputRounding round = input_rounding(given, context);
  call.queue(context.stream, [=, count = given.count](Job& job) {
    const auto input = [&](const Operand& matrix, Operation operation) {
      Dense values = job.load(matrix, operation);
      if (round != nullptr) values.round_with(round);
      return values;
    };
    for (Index i = 0; i < count; ++i) {
      const Operand output = c.at(job, i);
      Dense sum = job.load_output(job.load(beta), output);
      if (const Number factor = job.load(alpha); factor != 0.0) {
        const Dense left = input(a.at(job, i), op_a);
        sum.add_product(factor, left, input(b.at(job, i), op_b));
      }
      job.store(output, sum);
    }
  });
}

int gemm(const char* name, Handle handle, const GemmArguments& given) {
  return blas_call({name, handle, given.c.type}, [&](Call& call, const LibraryContext& context) {
    queue_gemm(call, context, given);
  });
}

}  // namespace

#define DEFINE_GEMM(name, type)                                                                  \
  int name(Handle handle, int transa, int transb, int m, int n, int k, const void* alpha,        \
           const void* a, int lda, const void* b, int ldb, const void* beta, void* c, int ldc) { \
    return gemm(__func__, handle,                                                                \
                {transa,                                                                         \
                 transb,                                                                         \
                 m,                                                                              \
                 n,                                                                              \
                 k,                                                                              \
                 alpha,                                                                          \
                 {a, type, lda},                                                                 \
                 {b, type, ldb},                                                                 \
                 beta,                                                                           \
                 {c, type, ldc},                                                                 \
                 compute_type_for(type)});                                                       \
  }

#define DEFINE_BATCHED_GEMMS(T, type)                                                           \
  int cublas##T##gemmBatched(Handle handle, int transa, int transb, int m, int n, int k,        \
                             const void* alpha, const void* a, int lda, const void* b, int ldb, \
                             const void* beta, const void* c, int ldc, int count) {             \
    return gemm(__func__, handle,                                                               \
                {transa,                                                                        \
                 transb,                                                                        \
                 m,                                                                             \
                 n,                                                                             \
                 k,                                                                             \
                 alpha,                                                                         \
                 {a, type, lda},                                                                \
                 {b, type, ldb},                                                                \
                 beta,                                                                          \
                 {c, type, ldc},                                                                \
                 compute_type_for(type),                                                        \
                 Batching::ByPointers,                                                          \
                 count});                                                                       \
  }                                                                                             \
  int cublas##T##gemmStridedBatched(Handle handle, int transa, int transb, int m, int n, int k, \
                                    const void* alpha, const void* a, int lda, Index stride_a,  \
                                    const void* b, int ldb, Index stride_b, const void* beta,   \
                                    void* c, int ldc, Index stride_c, int count) {              \
    return gemm(__func__, handle,                                                               \
                {transa,                                                                        \
                 transb,                                                                        \
                 m,                                                                             \
                 n,                                                                             \
                 k,                                                                             \
                 alpha,                                                                         \
                 {a, type, lda, stride_a},                                                      \
                 {b, type, ldb, stride_b},                                                      \
                 beta,                                                                          \
                 {c, type, ldc, stride_c},                                                      \
                 compute_type_for(type),                                                        \
                 Batching::ByStride,                                                            \
                 count});                                                                       \
  }

#define DEFINE_GEMMS(T, type) DEFINE_GEMM(cublas##T##gemm_v2, type) DEFINE_BATCHED_GEMMS(T, type)

extern "C" {

FOR_EACH_BLAS_TYPE(DEFINE_GEMMS)
DEFINE_GEMM(cublasHgemm, CUDA_R_16F)
DEFINE_GEMM(cublasCgemm3m, CUDA_C_32F)
DEFINE_GEMM(cublasZgemm3m, CUDA_C_64F)
DEFINE_BATCHED_GEMMS(H, CUDA_R_16F)

int cublasSgemmEx(Handle handle, int transa, int transb, int m, int n, int k, const void* alpha,
                  const void* a, cudaDataType a_type, int lda, const void* b, cudaDataType b_type,
                  int ldb, const void* beta, void* c, cudaDataType c_type, int ldc) {
  return gemm(__func__, handle,
              {transa,
               transb,
               m,
               n,
               k,
               alpha,
               {a, a_type, lda},
               {b, b_type, ldb},
               beta,
               {c, c_type, ldc},
               kComputeFloat});
}

int cublasGemmEx(Handle handle, int transa, int transb, int m, int n, int k, const void* alpha,
                 const void* a, cudaDataType a_type, int lda, const void* b, cudaDataType b_type,
                 int ldb, const void* beta, void* c, cudaDataType c_type, int ldc, int compute,
                 int /*algorithm*/) {
  return gemm(__func__, handle,
              {transa,
               transb,
               m,
               n,
               k,
               alpha,
               {a, a_type, lda},
               {b, b_type, ldb},
               beta,
               {c, c_type, ldc},
               compute});
}

int cublasGemmBatchedEx(Handle handle, int transa, int transb, int m, int n, int k,
                        const void* alpha, const void* a, cudaDataType a_type, int lda,
                        const void* b, cudaDataType b_type, int ldb, const void* beta,
                        const void* c, cudaDataType c_type, int ldc, int count, int compute,
                        int /*algorithm*/) {
  return gemm(__func__, handle,
              {transa,
               transb,
               m,
               n,
               k,
               alpha,
               {a, a_type, lda},
               {b, b_type, ldb},
               beta,
               {c, c_type, ldc},
               compute,
               Batching::ByPointers,
               count});
}

int cublasGemmStridedBatchedEx(Handle handle, int transa, int transb, int m, int n, int k,
                               const void* alpha, const void* a, cudaDataType a_type, int lda,
                               Index stride_a, const void* b, cudaDataType b_type, int ldb,
                               Index stride_b, const void* beta, void* c, cudaDataType c_type,
                               int ldc, Index stride_c, int count, int compute, int /*algorithm*/) {
  return gemm(__func__, handle,
              {transa,
               transb,
               m,
               n,
               k,
               alpha,
               {a, a_type, lda, stride_a},
               {b, b_type, ldb, stride_b},
               beta,
               {c, c_type, ldc, stride_c},
               compute,
               Batching::ByStride,
               count});
}

}  // extern "C"

}  // namespace cudalabs::sim
