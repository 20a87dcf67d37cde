/// @file
/// An element of a result that is not as expected. The debugger opens at the thread that wrote it.
#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace cudalabs::sim {

struct WrongElement {
  std::span<const std::byte> array;  ///< The host's copy of the result.
  std::size_t element_bytes = 0;
  std::size_t index = 0;
  std::size_t columns = 0;  ///< The length of a row, if the result is a matrix.
};

}  // namespace cudalabs::sim
