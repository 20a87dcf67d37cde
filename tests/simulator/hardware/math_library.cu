// Puts the device math library and the intrinsics through edge values and random bits. These are
// long runs of PTX, some of it approximate, so most may differ from a GPU by their stated error.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstring>
#include <vector>

#include "input_values.h"

constexpr int kSamples = 2 * kEdgeCount;

// The errors are those in the CUDA programming guide; two results may be twice that far apart.
// clang-format off
#define FUNCTIONS(F) \
  F(exp(a), 2) F(exp2(a), 2) F(exp10(a), 2) F(expm1(a), 1) F(log(a), 1) F(log2(a), 1) F(log10(a), 2) \
  F(log1p(a), 1) F(sin(a), 2) F(cos(a), 2) F(tan(a), 4) F(sinpi(a), 2) F(asin(a), 2) F(acos(a), 2) \
  F(atan(a), 2) F(atan2(a, b), 3) F(sinh(a), 3) F(cosh(a), 2) F(tanh(a), 2) F(asinh(a), 3) F(acosh(a), 4) \
  F(atanh(a), 3) F(pow(a, b), 4) F(cbrt(a), 1) F(rsqrt(a), 2) F(hypot(a, b), 3) F(erf(a), 2) F(erfc(a), 5) \
  F(erfinv(a), 5) F(tgamma(a), 10) F(normcdf(a), 5) F(sqrt(a), 0) F(a / b, 0) F(fmod(a, b), 0) \
  F(remainder(a, b), 0) F(round(a), 0) F(rint(a), 0) F(floor(a), 0) F(ceil(a), 0) F(trunc(a), 0) \
  F(fdim(a, b), 0) F(nextafter(a, b), 0) F(ldexp(a, 70), 0) F(logb(a), 0) \
  F(__half2float(__hdiv(__float2half(a), __float2half(b))), 0) F(__half2float(hsqrt(__float2half(a))), 0) \
  F(__bfloat162float(__hmul(__float2bfloat16(a), __float2bfloat16(b))), 0)
// clang-format on

template <typename T>
__global__ void run_functions(const T* inputs, T* results) {
  const T a = inputs[threadIdx.x];
  const T b = inputs[(threadIdx.x * 5 + 3) % kSamples];
  T* next = results + threadIdx.x;
#define RUN(call, ulps) \
  *next = call;         \
  next += kSamples;
  FUNCTIONS(RUN)
}

struct Function {
  const char* call;
  int ulps;
};

#define DESCRIBE(call, ulps) {#call, ulps},
constexpr Function kFunctions[] = {FUNCTIONS(DESCRIBE)};

template <typename T>
bool record(Values values, const std::string& type) {
  T* inputs = nullptr;
  T* results = nullptr;
  cudaMallocManaged(&inputs, kSamples * sizeof(T));
  cudaMallocManaged(&results, std::size(kFunctions) * kSamples * sizeof(T));
  std::uint64_t state = 1;
  for (int i = 0; i < kSamples; ++i) {
    const std::uint64_t bits = i < kEdgeCount ? edge_value(values, i) : random_value(values, state);
    std::memcpy(&inputs[i], &bits, sizeof(T));
  }
  run_functions<<<1, kSamples>>>(inputs, results);
  if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) return false;

  const T* next = results;
  for (const Function& function : kFunctions) {
    std::vector<std::uint64_t> outcome(kSamples);
    for (std::uint64_t& bits : outcome) {
      std::memcpy(&bits, next++, sizeof(T));
      bits = with_one_nan(bits, 8 * sizeof(T));
    }
    if (function.ulps != 0) {
      print_approximate(type + function.call, 2 * function.ulps, outcome);
    } else {
      print_exact(type + function.call, outcome);
    }
  }
  cudaFree(inputs);
  cudaFree(results);
  return true;
}

int main() {
  return record<float>(Values::Float, "float ") && record<double>(Values::Double, "double ") ? 0
                                                                                             : 1;
}
