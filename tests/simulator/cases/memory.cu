// Addresses in kernels.
#include "case.h"

__global__ void store_at(float* values, long long index) {
  values[index] = 1;  // <- far_past_the_end far_before_the_start null_pointer host_array
}

CASE(far_past_the_end, "out-of-bounds", "writes values[2000000000], but values holds 10") {
  Array<float> before(10), meant(10), after(20);
  store_at<<<1, 1>>>(meant, 2'000'000'000);
  REQUIRE(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}

CASE(far_before_the_start, "out-of-bounds", "writes values[-2000000000], but values holds 10") {
  Array<float> before(30), meant(10), after(20);
  store_at<<<1, 1>>>(meant, -2'000'000'000);
}

CASE(null_pointer, "out-of-bounds", "null pointer") { store_at<<<1, 1>>>(nullptr, 5); }

CASE(host_array, "host-pointer-on-device", "host's memory") {
  static float host[4];
  store_at<<<1, 1>>>(host, 0);
  REQUIRE(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}

__global__ void difference(const float* in, float* out) {
  out[threadIdx.x] = in[threadIdx.x] - in[threadIdx.x - 1];  // <- unsigned_index_wraps
}

CASE(unsigned_index_wraps, "out-of-bounds", "thread 0 of block 0 reads in[4294967295]") {
  Array<float> in(32, 1), out(32);
  difference<<<1, 32>>>(in, out);
}

__global__ void fill(int* out) {
  out[global_index()] = 1;  // <- many_threads_one_finding overrun_before_bad_copy
}

CASE(many_threads_one_finding, "out-of-bounds", "999 more threads do the same") {
  Array<int> out(24);
  fill<<<4, 256>>>(out);
  // A GPU does not notice so small an overrun.
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
}

CASE(overrun_before_bad_copy, "out-of-bounds", "writes out[8]") {
  Array<int> out(8);
  int host[32];
  fill<<<1, 32>>>(out);
  REQUIRE(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost) == cudaErrorInvalidValue);
}

__constant__ float weights[5];

__global__ void weigh(float* out) {
  out[threadIdx.x] = weights[threadIdx.x];  // <- constant_array
}

CASE(constant_array, "out-of-bounds", "reads weights[5], but weights holds 5 floats") {
  Array<float> out(6);
  weigh<<<1, 6>>>(out);
}

__global__ void pick_local(int* out, int count) {
  int recent[8];
  for (int i = 0; i < count; ++i) {
    recent[i] = out[0] + i;  // <- local_array
  }
  out[0] = recent[out[0]];
}

CASE(local_array, "out-of-bounds", "local arrays") {
  Array<int> out(1, 0);
  pick_local<<<1, 1>>>(out, 9);
}

__global__ void two_tiles(int* out) {
  __shared__ int first[32];
  __shared__ int second[32];
  first[threadIdx.x] = 1;
  second[threadIdx.x] = 2;
  __syncthreads();
  out[threadIdx.x] =
      first[threadIdx.x + 1] + second[31 - threadIdx.x];  // <- into_next_shared_array
}

CASE(into_next_shared_array, "shared-out-of-bounds", "reads first[32]") {
  Array<int> out(32);
  two_tiles<<<1, 32>>>(out);
}

__global__ void reverse_through_dynamic(float* values) {
  extern __shared__ float stash[];
  stash[threadIdx.x] = values[threadIdx.x];  // <- dynamic_size_in_elements
  __syncthreads();
  values[threadIdx.x] = stash[blockDim.x - 1 - threadIdx.x];
}

CASE(dynamic_size_in_elements, "shared-out-of-bounds", "stash holds 16 floats") {
  Array<float> values(64, 1);
  reverse_through_dynamic<<<1, 64, 64>>>(values);
}

__global__ void doubles_after_ints(double* out, int ints) {
  extern __shared__ int pool[];
  double* wide = reinterpret_cast<double*>(pool + ints);
  wide[threadIdx.x] = 1;  // <- misaligned_in_shared
  __syncthreads();
  out[threadIdx.x] = wide[1 - threadIdx.x];
}

CASE(misaligned_in_shared, "misaligned", "8 bytes at byte 12") {
  Array<double> out(2);
  doubles_after_ints<<<1, 2, 64>>>(out, 3);
  REQUIRE(cudaDeviceSynchronize() == cudaErrorMisalignedAddress);
}

__global__ void allocate_twice(int** slot, int* out) {
  *slot = new int(4);
  delete *slot;
  *out = **slot;  // <- freed_in_kernel
}

CASE(freed_in_kernel, "use-after-free", "has been freed") {
  Array<int*> slot(1);
  Array<int> out(1);
  allocate_twice<<<1, 1>>>(slot, out);
}

__device__ __noinline__ int descend(const int* step, int n) {
  return n == 0 ? 0 : descend(step, n + *step) * descend(step, n / 2) + 1;  // <- endless_recursion
}

__global__ void recurse(int* value) { *value = descend(value, 1); }

CASE(endless_recursion, "stack-overflow", "overflows its stack") {
  Array<int> value(1, 1);
  recurse<<<1, 1>>>(value);
}
