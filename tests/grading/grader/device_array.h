/// @file
/// Device memory that a check prepares for the learner's kernel.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <vector>

#include "text/concat.h"

namespace grading {

/// Owns a copy of a vector on the device.
template <typename Element>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<Element>& values) : size_(values.size()) {
    void* memory = nullptr;
    throw_on_error(cudaMalloc(&memory, bytes()));
    memory_.reset(memory);
    throw_on_error(cudaMemcpy(memory, values.data(), bytes(), cudaMemcpyHostToDevice));
  }

  [[nodiscard]] Element* data() const { return static_cast<Element*>(memory_.get()); }

  /// Waits for the device and returns the elements. Throws if a kernel has failed.
  [[nodiscard]] std::vector<Element> download() const {
    std::vector<Element> values(size_);
    throw_on_error(cudaMemcpy(values.data(), data(), bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  struct Free {
    void operator()(void* memory) const { cudaFree(memory); }
  };

  static void throw_on_error(cudaError_t status) {
    if (status == cudaSuccess) return;
    throw std::runtime_error(concat("the device reports ", cudaGetErrorName(status)));
  }

  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(Element); }

  std::size_t size_;
  std::unique_ptr<void, Free> memory_;
};

}  // namespace grading
