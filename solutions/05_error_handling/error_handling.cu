#include <cuda_runtime.h>

#include <string>
#include <vector>

#include "error_handling.h"

// TODO(1): Make CUDA_CHECK throw a CudaError unless the call returns cudaSuccess. The header says
// what the message must hold. The call must run exactly once.
// BEGIN SOLUTION
// SKELETON: #define CUDA_CHECK(call) (void)(call)
static void throw_on_error(cudaError_t status, const char* call, const char* file, int line) {
  if (status == cudaSuccess) return;
  const std::string place = std::string(file) + ":" + std::to_string(line);
  throw CudaError(status, place + ": " + call + " failed with " + cudaGetErrorName(status));
}

// Only a macro can see the text and the line of a call. The function does all the rest.
#define CUDA_CHECK(call) throw_on_error((call), #call, __FILE__, __LINE__)
// END SOLUTION

// Given: the kernel, and two functions through which the grader tries your macro.

__global__ void reverse(const int* in, int* out) {
  out[blockDim.x - 1 - threadIdx.x] = in[threadIdx.x];
}

void check_operation(cudaError_t (*operation)(const char* file, int line)) {
  CUDA_CHECK(operation(__FILE__, __LINE__));
}

void select_device(int device) { CUDA_CHECK(cudaSetDevice(device)); }

void start_reverse(const int* in, int* out, int n) {
  reverse<<<1, n>>>(in, out);
  // TODO(2): A launch returns no status. Throw if CUDA refused this one, but do not wait for it.
  // BEGIN SOLUTION
  CUDA_CHECK(cudaGetLastError());
  // END SOLUTION
}

void wait_for_device() {
  // TODO(3): Wait for the device, and throw if a kernel went wrong while it ran.
  // BEGIN SOLUTION
  CUDA_CHECK(cudaDeviceSynchronize());
  // END SOLUTION
}

bool try_to_recover() {
  // TODO(4): Clear the last error, and find out whether the device still works.
  // BEGIN SOLUTION
  // SKELETON: return false;
  cudaGetLastError();
  return cudaDeviceSynchronize() == cudaSuccess;
  // END SOLUTION
}

DeviceBuffer::DeviceBuffer(std::size_t count) {
  // TODO(5): Allocate data_.
  // BEGIN SOLUTION
  CUDA_CHECK(cudaMalloc(&data_, count * sizeof(int)));
  // END SOLUTION
}

DeviceBuffer::~DeviceBuffer() {
  // TODO(6): Free data_. This also runs while an exception is on its way to a catch.
  // BEGIN SOLUTION
  cudaFree(data_);  // Not checked: a destructor that throws ends the program.
  // END SOLUTION
}

std::vector<int> reverse_on_gpu(const std::vector<int>& values) {
  std::vector<int> reversed(values.size());
  // TODO(7): Fill `reversed` on the GPU, with all that you have built above. Check every step.
  // BEGIN SOLUTION
  const std::size_t bytes = values.size() * sizeof(int);
  const DeviceBuffer in(values.size());
  const DeviceBuffer out(values.size());
  CUDA_CHECK(cudaMemcpy(in.data(), values.data(), bytes, cudaMemcpyHostToDevice));
  start_reverse(in.data(), out.data(), static_cast<int>(values.size()));
  wait_for_device();  // The copy would wait too, but would then take the blame for the kernel.
  CUDA_CHECK(cudaMemcpy(reversed.data(), out.data(), bytes, cudaMemcpyDeviceToHost));
  // END SOLUTION
  return reversed;
}
