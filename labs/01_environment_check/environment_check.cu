#include <cuda_runtime.h>

#include <cstdio>

#include "environment_check.h"

Versions read_versions() {
  // TODO(1): Ask for the driver's and the runtime's version. Each comes as one number, which you
  // must take apart: 12040 means 12.4.
  return {};
}

int count_devices() {
  // TODO(2): Ask how many GPUs there are. On a computer with none, the call fails.
  return -1;
}

Readiness assess(Versions versions, int device_count) {
  // TODO(3): Say whether this driver, runtime and number of GPUs can work together.
  return Readiness::Unknown;
}

// The rest is given. Read it for a first look at a kernel; lab 03 explains how one works.

__device__ int device_answer;  // This variable lives in the GPU's memory.

__global__ void multiply(int a, int b) { device_answer = a * b; }

// Has one GPU thread work out 6 * 7. Returns what went wrong, or null.
static const char* try_a_kernel() {
  multiply<<<1, 1>>>(6, 7);
  cudaError_t status = cudaGetLastError();
  if (status != cudaSuccess) return cudaGetErrorString(status);

  int answer = 0;
  status = cudaMemcpyFromSymbol(&answer, device_answer, sizeof(answer));
  if (status != cudaSuccess) return cudaGetErrorString(status);
  return answer == 42 ? nullptr : "the kernel gave a wrong answer";
}

static const char* find_problem(Readiness readiness) {
  switch (readiness) {
    case Readiness::Ready: return try_a_kernel();
    case Readiness::NoDriver: return "no NVIDIA driver is installed";
    case Readiness::DriverTooOld: return "the driver is too old for this runtime";
    case Readiness::NoDevice: return "the driver sees no GPU";
    default: return "assess() is not written yet";
  }
}

bool check_environment() {
  const Versions versions = read_versions();
  const int device_count = count_devices();
  std::printf("Driver:  CUDA %d.%d\n", versions.driver.major, versions.driver.minor);
  std::printf("Runtime: CUDA %d.%d\n", versions.runtime.major, versions.runtime.minor);
  std::printf("GPUs:    %d\n", device_count);

  const char* problem = find_problem(assess(versions, device_count));
  if (problem != nullptr) {
    std::printf("Result = FAIL: %s\n", problem);
    return false;
  }
  std::printf("Result = PASS\n");
  return true;
}
