#include "ptx/type.h"

namespace cudalabs::ptx {

std::optional<Type> parse_type(std::string_view name) {
  for (std::size_t i = 0; i < kTypes.size(); ++i) {
    if (kTypes[i].name == name) return static_cast<Type>(i);
  }
  return std::nullopt;
}

}  // namespace cudalabs::ptx
