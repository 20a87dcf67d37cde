#include "checks/written_buffers.h"

namespace cudalabs::sim {

std::optional<std::set<const Buffer*>> find_written_buffers(const Grid& grid) {
  std::set<const Buffer*> written;
  for (const PointerSources& sources : grid.program().written_pointers) {
    if (sources.is_unknown) return std::nullopt;
    std::vector<Address> values(sources.constants.begin(), sources.constants.end());
    for (const std::uint64_t offset : sources.arguments) {
      std::memcpy(&values.emplace_back(), grid.arguments() + offset, sizeof(Address));
    }
    bool has_pointer = false;  // the other values are sizes and offsets
    for (const Address value : values) {
      const Buffer* buffer = grid.memory().nearest(value);
      if (buffer != nullptr) written.insert(buffer);
      has_pointer |= buffer != nullptr || value == 0;
    }
    if (!has_pointer) return std::nullopt;
  }
  return written;
}

}  // namespace cudalabs::sim
