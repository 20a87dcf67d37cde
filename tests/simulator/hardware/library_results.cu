// What cuBLAS, cuSPARSE, cuFFT and cuRAND compute, and what they say to bad arguments. The inputs
// are small whole numbers, so that sums are exact in any order.
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusparse.h>

#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "named_cases.h"

constexpr int kCount = 48;
constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;
constexpr auto kLower = CUBLAS_FILL_MODE_LOWER, kUpper = CUBLAS_FILL_MODE_UPPER;
constexpr auto kLeft = CUBLAS_SIDE_LEFT, kRight = CUBLAS_SIDE_RIGHT;
const float two = 2, minus = -1, zero = 0;

template <typename Element>
Element* upload(const std::vector<Element>& values) {
  Element* array = nullptr;
  cudaMalloc(&array, values.size() * sizeof(Element));
  cudaMemcpy(array, values.data(), values.size() * sizeof(Element), cudaMemcpyHostToDevice);
  return array;
}

template <typename Element = float>
Element* numbers(int seed, int count = kCount) {
  std::vector<Element> values;
  for (int i = 0; i < count; ++i) {
    values.push_back(Element(static_cast<float>((i * i * seed + 3 * i + seed) % 11 - 4)));
  }
  return upload(values);
}

// Prints to three places, which hides the differences between two ways of rounding.
template <typename Element>
void show(const char* name, int status, const Element* array, int count = 16) {
  std::vector<Element> values(count);
  cudaMemcpy(values.data(), array, count * sizeof(Element), cudaMemcpyDefault);
  std::printf("  %s: %d:", name, status);
  for (const Element value : values) {
    std::printf(" %.10g", std::round(static_cast<double>(value) * 1000) / 1000 + 0.0);
  }
  std::puts("");
}

// `call` changes `out`, a new array of that type.
#define RESULT_AS(Element, name, call)        \
  {                                           \
    Element* const out = numbers<Element>(5); \
    show(name, call, out);                    \
  }
#define RESULT(name, call) RESULT_AS(float, name, call)
#define STATUS(name, call) std::printf("  %s: %d\n", name, static_cast<int>(call))

cuComplex* pairs(float* array) { return reinterpret_cast<cuComplex*>(array); }

cublasHandle_t make_blas() {
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  return handle;
}

void blas_vectors() {
  const cublasHandle_t h = make_blas();
  float *x = numbers(1), *y = numbers(2);
  const cuComplex i_plus_two = {2, 1};
  RESULT("axpy", cublasSaxpy(h, 5, &two, x, 2, out, -3))
  RESULT("complex axpy", cublasCaxpy(h, 5, &i_plus_two, pairs(x), 1, pairs(out), 1))
  RESULT("scal", cublasSscal(h, 5, &two, out, 2))
  RESULT("real scal", cublasCsscal(h, 3, &two, pairs(out), 2))
  RESULT("copy", cublasScopy(h, 5, x, -1, out, 2))
  RESULT("swap", cublasSswap(h, 5, numbers(3), 1, out, 2))
  RESULT("rot", cublasSrot(h, 5, out, 1, out + 8, 1, &two, &minus))
  float result[2] = {};
  int place = 0;
  show("dot", cublasSdot(h, 9, x, 1, y, 2, result), result, 1);
  show("dotc", cublasCdotc(h, 9, pairs(x), 1, pairs(y), 1, pairs(result)), result, 2);
  show("empty dot", cublasSdot(h, 0, x, 1, y, 2, result), result, 1);
  show("nrm2", cublasSnrm2(h, 9, x, 1, result), result, 1);
  show("asum", cublasScasum(h, 9, pairs(x), 2, result), result, 1);
  show("amax", cublasIsamax(h, 9, y, 1, &place), &place, 1);
  show("amin", cublasIsamin(h, 9, y, 1, &place), &place, 1);
  const float host[6] = {1, 2, 3, 4, 5, 6};
  RESULT("set vector", cublasSetVector(3, sizeof(float), host, 2, out, 3))
  RESULT("set matrix", cublasSetMatrix(2, 2, sizeof(float), host, 3, out, 4))
  show("get vector", cublasGetVector(2, sizeof(float), x, 5, result, 1), result, 2);
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  RESULT("dot for the device", cublasSdot(h, 9, x, 1, y, 1, out + 1))
  RESULT("alpha on the device", cublasSscal(h, 4, x, out, 1))
}

void blas_matrices() {
  const cublasHandle_t h = make_blas();
  float *a = numbers(1), *b = numbers(2);
  const cuComplex alpha = {2, 1}, beta = {0, -1};
  RESULT("gemv", cublasSgemv(h, N, 3, 4, &two, a, 5, b, 2, &minus, out, 1))
  RESULT("gemv T", cublasSgemv(h, T, 3, 4, &two, a, 5, b, 1, &zero, out, -2))
  RESULT("ger", cublasSger(h, 3, 4, &two, a, 1, b, 2, out, 4))
  RESULT("gerc", cublasCgerc(h, 2, 3, &alpha, pairs(a), 1, pairs(b), 1, pairs(out), 2))
  RESULT("gemm", cublasSgemm(h, N, N, 3, 4, 5, &two, a, 4, b, 6, &minus, out, 4))
  RESULT("gemm TT", cublasSgemm(h, T, T, 3, 4, 5, &two, a, 5, b, 4, &zero, out, 3))
  RESULT("gemm of nothing", cublasSgemm(h, N, N, 3, 4, 0, &two, a, 4, b, 6, &minus, out, 4))
  RESULT("complex gemm",
         cublasCgemm(h, H, T, 2, 3, 4, &alpha, pairs(a), 4, pairs(b), 3, &beta, pairs(out), 2))
  RESULT("geam", cublasSgeam(h, T, N, 3, 4, &two, a, 4, &minus, b, 3, out, 3))
  RESULT("transpose", cublasSgeam(h, T, N, 3, 4, &two, a, 4, &zero, nullptr, 3, out, 3))
  RESULT("dgmm", cublasSdgmm(h, kRight, 3, 4, a, 3, b, 2, out, 4))
  RESULT("symv", cublasSsymv(h, kUpper, 4, &two, a, 4, b, 1, &minus, out, 1))
  RESULT("symm", cublasSsymm(h, kRight, kLower, 3, 4, &two, a, 4, b, 3, &minus, out, 3))
  RESULT("syr", cublasSsyr(h, kLower, 4, &two, a, 1, out, 4))
  RESULT("syrk", cublasSsyrk(h, kUpper, T, 4, 3, &two, a, 3, &minus, out, 4))
  RESULT("trmv", cublasStrmv(h, kUpper, T, CUBLAS_DIAG_NON_UNIT, 4, a, 4, out, 1))
  RESULT("trsv", cublasStrsv(h, kLower, N, CUBLAS_DIAG_UNIT, 4, a, 4, out, 2))
  RESULT("trmm", cublasStrmm(h, kLeft, kLower, N, CUBLAS_DIAG_UNIT, 3, 4, &two, a, 3, b, 3, out, 3))
  RESULT("trsm", cublasStrsm(h, kRight, kUpper, T, CUBLAS_DIAG_UNIT, 3, 4, &two, a, 4, out, 3))
  float* const halving = upload<float>({2, 9, 1, 4});
  RESULT("trsm with a diagonal",
         cublasStrsm(h, kLeft, kUpper, N, CUBLAS_DIAG_NON_UNIT, 2, 3, &two, halving, 2, out, 2))
  RESULT("strided",
         cublasSgemmStridedBatched(h, N, T, 2, 2, 3, &two, a, 2, 7, b, 2, 0, &minus, out, 2, 5, 3))
  RESULT("batched", cublasSgemmBatched(h, N, N, 2, 2, 3, &two, upload<float*>({a, b}), 2,
                                       upload<float*>({b + 4, a}), 3, &zero,
                                       upload<float*>({out + 8, out}), 2, 2))
  RESULT("large", cublasSgemm(h, N, T, 130, 3, 261, &two, numbers(1, 40000), 131, numbers(2, 800),
                              3, &zero, a = numbers(3, 390), 130) +
                      cublasScopy(h, 16, a + 14, 25, out, 1))
}

int gemm_ex(cublasHandle_t h, const void* alpha, const void* a, cudaDataType type, void* c,
            cudaDataType c_type, cublasComputeType_t compute, int lda = 4) {
  const double beta = 0;  // in any type
  return cublasGemmEx(h, T, N, 4, 4, 4, alpha, a, type, lda, a, type, 4, &beta, c, c_type, 4,
                      compute, CUBLAS_GEMM_DEFAULT);
}

void blas_precisions() {
  const cublasHandle_t h = make_blas();
  const __half half_two = 2.0F;
  const double double_two = 2;
  const int int_two = 2;
  __half* const halves = numbers<__half>(1);
  double* const doubles = numbers<double>(1);
  signed char* const bytes = numbers<signed char>(1);
  RESULT_AS(double, "dgemm",
            cublasDgemm(h, N, N, 3, 3, 3, &double_two, doubles, 3, doubles, 4, &double_two, out, 3))
  RESULT_AS(__half, "hgemm",
            cublasHgemm(h, N, N, 4, 4, 4, &half_two, halves, 4, halves, 4, &half_two, out, 4))
  RESULT("half", gemm_ex(h, &two, halves, CUDA_R_16F, out, CUDA_R_32F, CUBLAS_COMPUTE_32F))
  RESULT_AS(__nv_bfloat16, "bfloat",
            gemm_ex(h, &two, numbers<__nv_bfloat16>(1), CUDA_R_16BF, out, CUDA_R_16BF,
                    CUBLAS_COMPUTE_32F))
  RESULT_AS(int, "int8",
            gemm_ex(h, &int_two, bytes, CUDA_R_8I, out, CUDA_R_32I, CUBLAS_COMPUTE_32I))
  RESULT("tf32",
         gemm_ex(h, &two, numbers(1), CUDA_R_32F, out, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32))
  RESULT("half as tf32",
         gemm_ex(h, &two, halves, CUDA_R_16F, out, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32))
  RESULT("sgemmEx", cublasSgemmEx(h, N, N, 4, 4, 4, &two, halves, CUDA_R_16F, 4, halves, CUDA_R_16F,
                                  4, &zero, out, CUDA_R_32F, 4))
  RESULT("stridedEx", cublasGemmStridedBatchedEx(h, N, N, 2, 2, 2, &two, halves, CUDA_R_16F, 2, 4,
                                                 halves, CUDA_R_16F, 2, 8, &zero, out, CUDA_R_32F,
                                                 2, 4, 3, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT))
  STATUS("floats in half",
         gemm_ex(h, &half_two, numbers(1), CUDA_R_32F, numbers(1), CUDA_R_32F, CUBLAS_COMPUTE_16F));
  STATUS("int8 with an odd lda",
         gemm_ex(h, &int_two, bytes, CUDA_R_8I, numbers(1), CUDA_R_32I, CUBLAS_COMPUTE_32I, 5));
}

void blas_statuses() {
  const cublasHandle_t h = make_blas();
  float *a = numbers(1), *c = numbers(2), host[4] = {};
  STATUS("null handle", cublasSgemm(nullptr, N, N, 2, 2, 2, &two, a, 2, a, 2, &zero, c, 2));
  STATUS("small lda", cublasSgemm(h, T, N, 2, 2, 3, &two, a, 2, a, 3, &zero, c, 2));
  STATUS("small ldc", cublasSgemm(h, N, N, 3, 2, 2, &two, a, 3, a, 2, &zero, c, 2));
  STATUS("negative m", cublasSgemm(h, N, N, -1, 2, 2, &two, a, 2, a, 2, &zero, c, 2));
  STATUS("empty", cublasSgemm(h, N, N, 0, 2, 2, &two, a, 1, a, 2, &zero, c, 1));
  STATUS("bad operation",
         cublasSgemm(h, cublasOperation_t(7), N, 2, 2, 2, &two, a, 2, a, 2, &zero, c, 2));
  STATUS("null alpha", cublasSgemm(h, N, N, 2, 2, 2, nullptr, a, 2, a, 2, &zero, c, 2));
  STATUS("zero increment", cublasSgemv(h, N, 2, 2, &two, a, 2, a, 0, &zero, c, 1));
  STATUS("zero incy", cublasSgemv(h, N, 2, 2, &two, a, 2, a, 1, &zero, c, 0));
  STATUS("zero increment in ger", cublasSger(h, 2, 2, &two, a, 0, a, 1, c, 2));
  STATUS("zero increment in symv", cublasSsymv(h, kLower, 2, &two, a, 2, a, 0, &zero, c, 1));
  STATUS("negative n", cublasSaxpy(h, -1, &two, a, 1, c, 1));
  STATUS("transpose in place", cublasSgeam(h, T, N, 2, 2, &two, c, 2, &zero, a, 2, c, 2));
  STATUS("copy of no bytes", cublasSetVector(2, 0, host, 1, c, 1));
  STATUS("copy to the host's memory", cublasSetVector(2, 4, host, 1, host + 2, 1));
  STATUS("destroy null", cublasDestroy(nullptr));
  STATUS("last error", cudaGetLastError());
}

struct Sparse {
  Sparse() { cusparseCreate(&h); }

  int times_vector(cusparseSpMatDescr_t a, bool transposes, int columns, int rows,
                   float* out) const {
    cusparseDnVecDescr_t x = nullptr, y = nullptr;
    cusparseCreateDnVec(&x, columns, numbers(1), CUDA_R_32F);
    cusparseCreateDnVec(&y, rows, out, CUDA_R_32F);
    return cusparseSpMV(h, cusparseOperation_t(transposes), &two, a, x, &minus, y, compute,
                        CUSPARSE_SPMV_ALG_DEFAULT, workspace);
  }

  int times_matrix(cusparseSpMatDescr_t a, cusparseOrder_t order, float* out) const {
    return cusparseSpMM(h, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_TRANSPOSE, &two, a,
                        dense(2, 4, order, numbers(1)), &minus, dense(3, 2, order, out), compute,
                        CUSPARSE_SPMM_ALG_DEFAULT, workspace);
  }

  static cusparseDnMatDescr_t dense(int rows, int columns, cusparseOrder_t order, float* values) {
    cusparseDnMatDescr_t matrix = nullptr;
    cusparseCreateDnMat(&matrix, rows, columns, 4, values, CUDA_R_32F, order);
    return matrix;
  }

  cusparseHandle_t h = nullptr;
  cudaDataType compute = CUDA_R_32F;
  float* workspace = numbers(1, 1 << 16);
};

void sparse() {
  constexpr auto kInt = CUSPARSE_INDEX_32I;
  constexpr auto kFromZero = CUSPARSE_INDEX_BASE_ZERO;
  Sparse s;
  float* const values = upload<float>({5, 7, 2, 9, 4});
  cusparseSpMatDescr_t csr = nullptr, csc = nullptr, coo = nullptr, made = nullptr;
  cusparseCreateCsr(&csr, 3, 4, 5, upload<int>({0, 2, 2, 5}), upload<int>({0, 3, 1, 2, 3}), values,
                    kInt, kInt, kFromZero, CUDA_R_32F);
  cusparseCreateCsc(&csc, 3, 4, 5, upload<long>({0, 1, 3, 3, 5}), upload<long>({1, 0, 2, 0, 1}),
                    values, CUSPARSE_INDEX_64I, CUSPARSE_INDEX_64I, kFromZero, CUDA_R_32F);
  cusparseCreateCoo(&coo, 3, 4, 5, upload<int>({1, 1, 2, 3, 3}), upload<int>({2, 4, 1, 1, 3}),
                    values, kInt, CUSPARSE_INDEX_BASE_ONE, CUDA_R_32F);
  for (const cusparseSpMatDescr_t a : {csr, csc, coo}) {
    RESULT("SpMV", s.times_vector(a, false, 4, 3, out))
    RESULT("SpMV T", s.times_vector(a, true, 3, 4, out))
    RESULT("SpMM by rows", s.times_matrix(a, CUSPARSE_ORDER_ROW, out))
    RESULT("SpMM by columns", s.times_matrix(a, CUSPARSE_ORDER_COL, out))
    RESULT("to dense", cusparseSparseToDense(s.h, a, s.dense(3, 4, CUSPARSE_ORDER_COL, out),
                                             CUSPARSE_SPARSETODENSE_ALG_DEFAULT, s.workspace))
  }

  const auto dense = s.dense(2, 4, CUSPARSE_ORDER_ROW, upload<float>({0, 3, 0, 1, 0, 0, 8, 0}));
  float* const workspace = std::exchange(s.workspace, nullptr);
  STATUS("no workspace", s.times_vector(csr, false, 4, 3, numbers(1)));
  s.workspace = workspace;
  int *offsets = numbers<int>(1), *indices = numbers<int>(1);
  std::int64_t sizes[3] = {};
  cusparseCreateCsr(&made, 2, 4, 0, offsets, nullptr, nullptr, kInt, kInt, kFromZero, CUDA_R_32F);
  STATUS("analysis", cusparseDenseToSparse_analysis(
                         s.h, dense, made, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, s.workspace));
  show("sizes", cusparseSpMatGetSize(made, sizes, sizes + 1, sizes + 2), sizes, 3);
  cusparseCsrSetPointers(made, offsets, indices, values);
  show("to sparse",
       cusparseDenseToSparse_convert(s.h, dense, made, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT,
                                     s.workspace),
       values, 3);
  show("offsets", 0, offsets, 3);
  show("indices", 0, indices, 3);

  cusparseDnMatDescr_t narrow = nullptr;
  STATUS("sizes swapped", s.times_vector(csr, false, 3, 4, numbers(1)));
  STATUS("null matrix", s.times_vector(nullptr, false, 4, 3, numbers(1)));
  STATUS("small ld", cusparseCreateDnMat(&narrow, 2, 4, 2, values, CUDA_R_32F, CUSPARSE_ORDER_ROW));
  STATUS("too many elements", cusparseCreateCsr(&made, 2, 2, 5, offsets, indices, values, kInt,
                                                kInt, kFromZero, CUDA_R_32F));
  s.compute = CUDA_R_64F;
  STATUS("floats in double", s.times_vector(csr, false, 4, 3, numbers(1)));
  s.compute = CUDA_R_32F;
  s.h = nullptr;
  STATUS("null handle", s.times_vector(csr, false, 4, 3, numbers(1)));
}

cufftHandle plan_of(std::vector<int> sizes, cufftType type, int batch = 1) {
  cufftHandle plan = 0;
  cufftPlanMany(&plan, sizes.size(), sizes.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch);
  return plan;
}

void fourier() {
  float* const in = numbers(1);
  const auto wide = [](double* array) { return reinterpret_cast<cufftDoubleComplex*>(array); };
  RESULT("C2C", cufftExecC2C(plan_of({4}, CUFFT_C2C, 2), pairs(in), pairs(out), CUFFT_FORWARD))
  RESULT("R2C", cufftExecR2C(plan_of({4}, CUFFT_R2C, 2), in, pairs(out)))
  RESULT("R2C in place", cufftExecR2C(plan_of({4}, CUFFT_R2C, 2), out, pairs(out)))
  RESULT("C2R",
         cufftExecC2R(plan_of({4}, CUFFT_C2R), pairs(upload<float>({3, 0, 1, 2, 5, 0})), out))
  RESULT_AS(double, "prime",
            cufftExecZ2Z(plan_of({7}, CUFFT_Z2Z), wide(out), wide(out), CUFFT_INVERSE))
  RESULT_AS(double, "3D",
            cufftExecZ2Z(plan_of({2, 3, 4}, CUFFT_Z2Z), wide(numbers<double>(1)), wide(out),
                         CUFFT_FORWARD))
  double* const spectrum = numbers<double>(2);
  cufftHandle plan = 0;
  cufftPlan2d(&plan, 3, 5, CUFFT_D2Z);
  show("D2Z", cufftExecD2Z(plan, numbers<double>(1), wide(spectrum)), spectrum);
  show("Z2D in place", cufftExecZ2D(plan_of({3, 5}, CUFFT_Z2D), wide(spectrum), spectrum),
       spectrum + 6, 5);
  int length = 4;
  std::size_t bytes = 0;
  cufftCreate(&plan);
  STATUS("not made", cufftExecC2C(plan, pairs(in), pairs(in), CUFFT_FORWARD));
  cufftMakePlanMany(plan, 1, &length, &length, 2, 1, &length, 1, 4, CUFFT_C2C, 2, &bytes);
  RESULT("columns", cufftExecC2C(plan, pairs(in), pairs(out), CUFFT_FORWARD))
  cufftPlan1d(&plan, 4, CUFFT_R2C, 2);
  RESULT("Plan1d in place", cufftExecR2C(plan, out, pairs(out)))

  STATUS("odd address", cufftExecR2C(plan, in + 1, pairs(numbers(1))));
  STATUS("wrong type", cufftExecC2R(plan, pairs(in), numbers(1)));
  STATUS("bad direction", cufftExecC2C(plan_of({4}, CUFFT_C2C), pairs(in), pairs(in), 0));
  STATUS("destroy", cufftDestroy(plan));
  STATUS("destroyed", cufftExecR2C(plan, in, pairs(in)));
  STATUS("no length", cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
  STATUS("no batch", cufftPlan1d(&plan, 4, CUFFT_C2C, 0));
  STATUS("bad type", cufftPlan1d(&plan, 4, cufftType(1), 1));
}

void random_numbers() {
  constexpr int kMany = 300000;
  float* const floats = numbers(1, kMany);
  double* const doubles = numbers<double>(1, kMany);
  unsigned* const words = numbers<unsigned>(1, kMany);
  for (const curandRngType_t type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A,
                                     CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_QUASI_SOBOL32}) {
    curandGenerator_t g = nullptr;
    const auto fresh = [&](int offset = 0) {
      curandCreateGenerator(&g, type);
      if (type != CURAND_RNG_QUASI_SOBOL32) curandSetPseudoRandomGeneratorSeed(g, 1234);
      curandSetGeneratorOffset(g, offset);
      return g;
    };
    std::printf(" type %d\n", type);
    show("bits", curandGenerate(fresh(5001), words, kMany), words + kMany - 4, 4);
    show("more", curandGenerateUniform(g, floats, 7), floats, 7);
    show("normal", curandGenerateNormal(fresh(), floats, kMany, 1, 2), floats + kMany - 4, 4);
    show("more", curandGenerateLogNormal(g, floats, 4, 0, 0.5F), floats, 4);
    show("double", curandGenerateUniformDouble(fresh(), doubles, kMany), doubles + kMany - 4, 4);
    show("more", curandGenerateUniformDouble(g, doubles, 4), doubles, 4);
    show("normal double", curandGenerateNormalDouble(fresh(), doubles, kMany, 0, 1),
         doubles + kMany - 4, 4);
    STATUS("odd count", curandGenerateNormal(g, floats, 3, 0, 1));
    STATUS("seed", curandSetPseudoRandomGeneratorSeed(g, 1));
    STATUS("bad lambda", curandGeneratePoisson(g, words, 4, -1));
  }
  curandGenerator_t g = nullptr;
  float on_host[4] = {};
  STATUS("null generator", curandGenerateUniform(g, floats, 4));
  STATUS("bad type", curandCreateGenerator(&g, curandRngType_t(7)));
  curandCreateGeneratorHost(&g, CURAND_RNG_PSEUDO_DEFAULT);
  show("host", curandGenerateUniform(g, on_host, 4), on_host, 4);
}

constexpr NamedCase kCases[] = {
    {"blas_vectors", blas_vectors},
    {"blas_matrices", blas_matrices},
    {"blas_precisions", blas_precisions},
    {"blas_statuses", blas_statuses},
    {"sparse", sparse},
    {"fourier", fourier},
    {"random_numbers", random_numbers},
};

int main(int argc, char** argv) { list_or_run(kCases, argc, argv); }
