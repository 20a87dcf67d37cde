/// @file
/// One lab's work, with every version that does it. Each lab's file in this folder defines the
/// three functions at the end, and main.cpp checks and times what they return.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "support/device_array.h"

/// A way to do the work.
struct Version {
  std::string name;
  std::function<void()> launch;
};

/// Inputs on the device, and the output that they should give.
class Workload {
 public:
  virtual ~Workload() = default;

  /// From the simplest to the fastest.
  virtual std::vector<Version> versions() = 0;
  /// NVIDIA's library.
  virtual Version peer() = 0;
  /// Overwrites the output, so that no version can pass on another's result.
  virtual void spoil_output() = 0;
  [[nodiscard]] virtual bool output_is_right() const = 0;

  std::string title;
  double bytes = 0;       ///< The least that must be read and written.
  double operations = 0;  ///< Set in place of `bytes` where arithmetic is the limit.
};

/// Fills `array` with set bits, which as a float are a NaN.
template <typename Element>
void spoil(const course::DeviceArray<Element>& array) {
  course::require(cudaMemset(array.data(), 0xff, array.bytes()));
}

/// Random whole numbers from -8 to 8, whose sums stay small and so are exact in any order.
std::vector<float> random_whole_numbers(std::size_t count);
/// Random numbers from -1 to 1.
std::vector<float> random_fractions(std::size_t count);
std::vector<unsigned char> random_bytes(std::size_t count);

/// The work to time. Its data is far larger than any GPU's cache.
std::unique_ptr<Workload> full_size();

/// The work to profile: enough blocks to fill a GPU, yet quick on the simulator.
std::unique_ptr<Workload> profiled_size();

/// Small cases that try the edges: sizes that fill no tile, and arrays at odd addresses.
std::vector<std::unique_ptr<Workload>> awkward_cases();
