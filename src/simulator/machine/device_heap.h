// The accounts of the memory that malloc and new give out in kernels.
#pragma once

#include <cstdint>
#include <optional>

#include "cudalabs/finding.h"

namespace cudalabs::sim {

struct DeviceHeap {
  // A call that returned null.
  struct Failure {
    SourceLine where;
    std::uint64_t bytes = 0;
    std::uint64_t used = 0;
    bool is_in_running_kernel = true;
  };

  std::uint64_t size = std::uint64_t{8} << 20;
  std::uint64_t used = 0;
  bool has_been_used = false;  // from then on its size is fixed
  std::optional<Failure> last_failure;
};

}  // namespace cudalabs::sim
