// Makes managed and pinned memory fault while queued work may own it, so that the runtime hears of
// host code that touches it too early.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "machine/device_memory.h"
#include "machine/op.h"

namespace cudalabs::sim {

class HostGuard {
 public:
  static std::uint64_t page_bytes();

  // `buffers` holds the addresses at which they start.
  void protect(DeviceMemory& memory, const std::vector<Address>& buffers);
  void release(Address buffer);
  void release_all();

  // Lets the access that faulted go on, and says what it may be. A page is first opened for
  // reading only, so a second fault on it is a write. Gives nothing for a page that is not guarded.
  std::optional<AccessKind> let_through(Address address);

 private:
  std::map<Address, std::uint64_t> protected_;  // to its size
  std::set<Address> readable_pages_;
};

}  // namespace cudalabs::sim
