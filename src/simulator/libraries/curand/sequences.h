// The numbers of cuRAND's host API, in the order in which it puts them in memory.
#pragma once

#include <memory>

#include "libraries/dense.h"

namespace cudalabs::sim {

enum class Distribution : std::uint8_t { Bits, Uniform, Normal, LogNormal, Poisson };

struct RandomRequest {
  Distribution distribution;
  bool is_double = false;
  double mean = 0;  // for Poisson's distribution, lambda
  double deviation = 1;

  [[nodiscard]] bool is_normal() const {
    return distribution == Distribution::Normal || distribution == Distribution::LogNormal;
  }
};

enum class Engine : std::uint8_t { Xorwow, Mrg32k3a, Philox, Sobol };

class RandomSequence {
 public:
  virtual ~RandomSequence() = default;

  // The next `count` numbers, as a column.
  virtual Dense draw(const RandomRequest& request, Index count) = 0;
};

// Throws Unsupported if the toolkit lacks cuRAND's headers.
std::shared_ptr<RandomSequence> start_sequence(Engine engine, std::uint64_t seed,
                                               std::uint64_t offset);

}  // namespace cudalabs::sim
