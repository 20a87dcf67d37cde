// Programs that run to their end with values that their authors did not mean.
#include <cuda_fp16.h>
#include <sys/time.h>

#include <cmath>

#include "case.h"

__global__ void root(const float* in, float* out) {
  const float value = sqrtf(in[threadIdx.x] - 2);  // <- root_of_a_negative
  out[threadIdx.x] = value * 3 + 1;
}

CASE(root_of_a_negative, "not-a-number warning", "makes a NaN (not a number) from -1") {
  Array<float> in(4, 1), out(4);
  root<<<1, 4>>>(in, out);
}

CORRECT(nan_that_was_given) {
  Array<float> in(4, NAN), out(4);
  root<<<1, 4>>>(in, out);
  REQUIRE(std::isnan(out.at(0)));
}

__global__ void sum_logarithms(const float* in, int n, float* out) {
  float sum = 0;
  for (int i = 0; i < n; ++i) {
    sum += logf(in[i]);  // <- logarithm_in_an_early_round
  }
  *out = sum;
}

CASE(logarithm_in_an_early_round, "not-a-number warning", "logarithm of a negative") {
  std::vector<float> values(9, 1);
  values[1] = -5;
  Array<float> in(values), out(1);
  sum_logarithms<<<1, 1>>>(in, 9, out);
}

__global__ void normalise_through_shared(const double* in, double* out) {
  __shared__ double shares[2];
  shares[threadIdx.x] = in[threadIdx.x] / in[0];  // <- zero_by_zero
  __syncthreads();
  out[threadIdx.x] = shares[1 - threadIdx.x];
}

CASE(zero_by_zero, "not-a-number warning", "from 0 and 0") {
  Array<double> in(2, 0), out(2);
  normalise_through_shared<<<1, 2>>>(in, out);
}

__global__ void square_halves(const half* in, half* out) {
  const half square = __hmul_rn(in[0], in[0]);  // <- half_overflows
  out[0] = __hmul_rn(square, in[1]);
}

CASE(half_overflows, "not-a-number warning", "overflows") {
  Array<half> in(std::vector<half>{300, 0}), out(1);
  square_halves<<<1, 1>>>(in, out);
}

__global__ void drop_nan(const float* in, float* out) { *out = fmaxf(in[0] / in[1], 7); }

CORRECT(nan_that_is_dropped) {
  Array<float> in(2, 0), out(1);
  drop_nan<<<1, 1>>>(in, out);
  REQUIRE(out.at(0) == 7);
}

__global__ void print(int which, int whole, float real, long long wide) {
  if (which == 0)
    printf("%d %d %5.1f %lld %s %p %c %*d%%\n", 1, 2, real, wide, "a", nullptr, 'b', 3, whole);
  if (which == 1) printf("%d %d\n", whole, real);  // <- float_as_int
  if (which == 2) printf("%f\n", whole);           // <- int_as_float
  if (which == 3) printf("%d %d\n", whole);        // <- argument_missing
  if (which == 4) printf("%.*f\n", whole, real);   // <- starred_precision
}

void print_with(int which) {
  print<<<1, 2>>>(which, 4, 5, 6);
  cudaDeviceSynchronize();
}

CORRECT(formats_that_fit) { print_with(0); }
CASE(float_as_int, "printf-format warning", "conversion 2 of this format, %d, takes 4 bytes") {
  print_with(1);
}
CASE(int_as_float, "printf-format warning", "takes 8 bytes, but its argument has 4") {
  print_with(2);
}
CASE(argument_missing, "printf-format warning", "has no argument") { print_with(3); }
CASE(starred_precision, "printf-format warning", "prints %.*f as it stands") { print_with(4); }

template <typename T>
__global__ void twice(T* values) {
  values[threadIdx.x] *= 2;
}

CASE(memset_of_ints, "memset-value warning", "an int becomes 84215045") {
  Array<int> values(8);
  cudaMemset(values, 5, 32);  // <- memset_of_ints
  twice<int><<<1, 8>>>(values);
}

CASE(memset_beyond_a_byte, "memset-value warning", "to 1000") {
  Array<int> values(8);
  cudaMemset(values, 1000, 32);  // <- memset_beyond_a_byte
}

CORRECT(memsets_that_are_meant) {
  Array<char> flags(8);
  Array<int> distances(8);
  cudaMemset(flags, 1, 8);
  twice<char><<<1, 8>>>(flags);
  for (const int byte : {0, -1, 0xFF, 0x3F, 0x3F3F3F3F}) {
    cudaMemset(distances, byte, 8 * sizeof(int));
    twice<int><<<1, 8>>>(distances);
  }
  REQUIRE(flags.at(0) == 2 && distances.at(0) == 0x7E7E7E7E);
}

__device__ int table[8];

CASE(plain_copy_to_a_symbol, "symbol-on-host", "stand-in for table") {
  const int value = 1;
  cudaMemcpy(table + 2, &value, sizeof value, cudaMemcpyHostToDevice);  // <- plain_copy_to_a_symbol
}

CASE(time_of_day_without_a_wait, "unsynchronized-timing warning", "may still be running") {
  Array<int> values(8, 1);
  timeval time{};
  gettimeofday(&time, nullptr);
  twice<int><<<1, 8>>>(values);
  gettimeofday(&time, nullptr);  // <- time_of_day_without_a_wait
}

CORRECT(polling_with_a_time_limit) {
  Array<int> values(8, 1);
  const clock_t start = clock();
  twice<int><<<1, 8>>>(values);
  while (cudaStreamQuery(nullptr) == cudaErrorNotReady) {
    REQUIRE(clock() - start < 100 * CLOCKS_PER_SEC);
  }
}

CORRECT(time_that_includes_the_copy_back) {
  Array<int> values(8, 1);
  const clock_t start = clock();
  twice<int><<<1, 8>>>(values);
  REQUIRE(values.at(0) == 2 && clock() >= start);
}

__global__ void fetch(cudaTextureObject_t texture, float* out) {
  *out = 2 * tex1Dfetch<float>(texture, 5);  // <- texture_destroyed texture_too_large texture_unset
}

cudaTextureObject_t texture_over(float* memory, int count) {
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {memory, cudaCreateChannelDesc<float>(), count * sizeof(float)};
  const cudaTextureDesc settings = {};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
  return texture;
}

CASE(texture_destroyed, "use-after-free", "has been destroyed") {
  Array<float> in(8, 1), out(1);
  const cudaTextureObject_t texture = texture_over(in, 8);
  cudaDestroyTextureObject(texture);
  fetch<<<1, 1>>>(texture, out);
}

CASE(texture_too_large, "out-of-bounds", "reads") {
  Array<float> in(4, 1), out(1);
  fetch<<<1, 1>>>(texture_over(in, 8), out);
}

CASE(texture_unset, "uninitialized", "has not been given a value") {
  Array<float> in(8), out(1);
  fetch<<<1, 1>>>(texture_over(in, 8), out);
}
