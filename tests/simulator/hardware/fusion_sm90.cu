// Which products does ptxas fuse with a sum? Random inputs round differently if it does.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstring>

#include "recording.h"

constexpr int kSamples = 64;
constexpr int kValues = 12;  // for each sample

// One kernel for each form, so that no product is shared between two of them.
#define FORM(name, ...)                                          \
  template <typename T>                                          \
  __global__ void name(const T* inputs, T* outputs, int count) { \
    const T* in = inputs + threadIdx.x * kValues;                \
    T* out = outputs + threadIdx.x * kValues;                    \
    const T a = in[0], b = in[1], c = in[2], d = in[3];          \
    const T product = a * b;                                     \
    __VA_ARGS__;                                                 \
  }

// clang-format off
FORM(plus, out[0] = product + c)
FORM(minus, out[0] = product - c)
FORM(taken_away, out[0] = c - product)
FORM(negated_plus, out[0] = -product + c)
FORM(negated_minus, out[0] = -product - c)
FORM(sum_of_two, out[0] = product + c * d)
FORM(difference_of_two, out[0] = product - c * d)
FORM(difference_of_two_reversed, out[0] = c * d - product)
FORM(also_stored, out[0] = product - c; out[1] = product)
FORM(also_multiplied, out[0] = product - c; out[1] = product * d)
FORM(in_two_sums, out[0] = product - c; out[1] = d - product)
FORM(in_eight_sums, for (int i = 0; i < 8; ++i) out[i] = product - in[4 + i])
FORM(in_a_branch, if (count > 0) { out[0] = product - c; __syncthreads(); } else { out[1] = d - product; })
FORM(in_a_later_loop, _Pragma("unroll 1") for (int i = 0; i < count; ++i) out[i] = in[i] - product)
FORM(within_a_loop, T x = a; _Pragma("unroll 1") for (int i = 0; i < count; ++i) x = x * b - in[i]; out[0] = x)
FORM(after_a_barrier, out[1] = d; __syncthreads(); out[0] = in[7] - product)
FORM(by_a_constant, out[0] = a * T(0.3F) - c)
FORM(absolute, out[0] = fabsf(product) - c)
FORM(saturated, out[0] = __saturatef(product - c))
FORM(rounded_product, out[0] = __fmul_rn(a, b) - c)
FORM(rounded_difference, out[0] = __fsub_rn(product, c))
// clang-format on

template <typename T>
void run(const char* name, void (*kernel)(const T*, T*, int)) {
  T* values = nullptr;
  cudaMallocManaged(&values, 2 * kSamples * kValues * sizeof(T));
  T* outputs = values + kSamples * kValues;
  std::uint64_t state = 1;
  for (int i = 0; i < kSamples * kValues; ++i) {
    values[i] = T(static_cast<double>(next_random(state) >> 11) * 0x1p-52 - 1);
    outputs[i] = T(0.0);
  }
  kernel<<<1, kSamples>>>(values, outputs, 3);
  cudaDeviceSynchronize();
  std::vector<std::uint64_t> results(kSamples * kValues);
  for (std::size_t i = 0; i < results.size(); ++i) {
    std::memcpy(&results[i], &outputs[i], sizeof(T));
  }
  print_exact(name, results);
  cudaFree(values);
}

#define RUN(T, name) run<T>(#T " " #name, name<T>);
// clang-format off
#define RUN_ALL(T) \
  RUN(T, plus) RUN(T, minus) RUN(T, taken_away) RUN(T, negated_plus) RUN(T, negated_minus) \
  RUN(T, sum_of_two) RUN(T, difference_of_two) RUN(T, difference_of_two_reversed) \
  RUN(T, also_stored) RUN(T, also_multiplied) RUN(T, in_two_sums) RUN(T, in_eight_sums) \
  RUN(T, in_a_branch) RUN(T, in_a_later_loop) RUN(T, within_a_loop) RUN(T, after_a_barrier) \
  RUN(T, by_a_constant)
// clang-format on

int main() {
  RUN_ALL(float)
  RUN_ALL(double)
  RUN_ALL(half)
  RUN_ALL(nv_bfloat16)
  RUN(float, absolute)
  RUN(float, saturated)
  RUN(float, rounded_product)
  RUN(float, rounded_difference)
}
