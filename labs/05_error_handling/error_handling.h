/// @file
/// Lab 05: notice every CUDA error, say where it happened, and leak nothing on the way out.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

/// What `CUDA_CHECK(call)` throws when `call` does not return `cudaSuccess`.
///
/// The message holds the file and line of the check, the text of the call, and the error's name:
/// `main.cu:12: cudaSetDevice(99) failed with cudaErrorInvalidDevice`. The wording is yours.
class CudaError : public std::runtime_error {
 public:
  CudaError(cudaError_t status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  /// What the call returned.
  [[nodiscard]] cudaError_t status() const { return status_; }

 private:
  cudaError_t status_;
};

/// Owns an array of `int` in device memory, as `std::unique_ptr` would on the host.
class DeviceBuffer {
 public:
  /// Allocates room for `count` elements. @throws CudaError if that fails.
  explicit DeviceBuffer(std::size_t count);

  /// Frees the memory. Never throws, even if CUDA reports an error.
  ~DeviceBuffer();

  // Two owners would free the memory twice, so a buffer can be moved but not copied.
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;
  DeviceBuffer(DeviceBuffer&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}
  DeviceBuffer& operator=(DeviceBuffer&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
  }

  /// The address on the device.
  [[nodiscard]] int* data() const { return data_; }

 private:
  int* data_ = nullptr;
};

/// Launches the given kernel as one block of `n` threads, to write `in` backwards into `out`.
/// Both are in device memory. Does not wait for the kernel.
/// @throws CudaError if CUDA refuses the launch, as it does when `n` is too big for a block.
void start_reverse(const int* in, int* out, int n);

/// Waits for all the work on the device. @throws CudaError if a kernel has failed.
void wait_for_device();

/// For use after catching a CudaError. Forgets the error if CUDA allows that, so that a later
/// launch is not blamed for it. Never throws.
/// @return Whether the device can still be used; false after a sticky error.
bool try_to_recover();

/// Reverses `values`, of which there is at least one, with start_reverse().
/// @throws CudaError from the first step that fails. No device memory stays allocated either way.
std::vector<int> reverse_on_gpu(const std::vector<int>& values);

/// Given, so that the grader can reach your macro: checks a call to `operation`, which is told the
/// file and line of that check.
void check_operation(cudaError_t (*operation)(const char* file, int line));

/// Given, for the same reason: checks a call to `cudaSetDevice`.
void select_device(int device);
