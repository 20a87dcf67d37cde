// Reads parts of a binary file, and throws Error for those that lie beyond its end.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "ptx/error.h"

namespace cudalabs::ptx {

inline std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) throw Error("the fatbin is cut short");
  return bytes.substr(offset, size);
}

template <typename Value>
Value read_at(std::string_view bytes, std::uint64_t offset = 0) {
  Value value{};
  std::memcpy(&value, slice(bytes, offset, sizeof value).data(), sizeof value);
  return value;
}

}  // namespace cudalabs::ptx
