#include <cuda_runtime.h>

#include <string>
#include <vector>

#include "error_handling.h"

// TODO(1): Make CUDA_CHECK throw a CudaError unless the call returns cudaSuccess. The header says
// what the message must hold. The call must run exactly once.
#define CUDA_CHECK(call) (void)(call)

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
}

void wait_for_device() {
  // TODO(3): Wait for the device, and throw if a kernel went wrong while it ran.
}

bool try_to_recover() {
  // TODO(4): Clear the last error, and find out whether the device still works.
  return false;
}

DeviceBuffer::DeviceBuffer(std::size_t count) {
  // TODO(5): Allocate data_.
}

DeviceBuffer::~DeviceBuffer() {
  // TODO(6): Free data_. This also runs while an exception is on its way to a catch.
}

std::vector<int> reverse_on_gpu(const std::vector<int>& values) {
  std::vector<int> reversed(values.size());
  // TODO(7): Fill `reversed` on the GPU, with all that you have built above. Check every step.
  return reversed;
}
