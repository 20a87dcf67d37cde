// Owns every buffer but the shared arrays, and finds the one that an address belongs to.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <vector>

#include "machine/buffer.h"

namespace cudalabs::sim {

class DeviceMemory {
 public:
  // The buffers may hold `limit` bytes together.
  explicit DeviceMemory(std::uint64_t limit) : limit_(limit) {}
  ~DeviceMemory();
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;

  // Null if there is no room. Under its poison, which is written later, the memory is zero.
  Buffer* allocate(BufferKind kind, std::uint64_t size, int device);

  // The same at the address of a freed buffer, since a graph's allocations keep theirs.
  Buffer* allocate_at(Address address, BufferKind kind, std::uint64_t size, int device);

  // Makes the host's own memory addressable. Null if it overlaps a buffer.
  Buffer* adopt(void* start, std::uint64_t size, int device);

  // Releases the memory. The buffer is remembered, to explain a later use of it.
  void free(Buffer& buffer);

  // Forgets all but the most recently freed buffers. No kernel may be running.
  void forget_old_buffers();

  // Forgets every freed buffer, and hands out addresses from the start again.
  void restart();

  // The live buffer that holds the byte at `address`, or null.
  Buffer* find(Address address);

  // The buffer, live or freed, that a pointer to `address` most likely came from. Null for
  // addresses that the simulator does not hand out.
  Buffer* nearest(Address address);

  std::vector<Buffer*> live_buffers();
  [[nodiscard]] const std::set<Address>& managed_buffers() const { return managed_buffers_; }
  [[nodiscard]] const std::set<Address>& managed_variables() const { return managed_variables_; }
  [[nodiscard]] std::uint64_t limit() const { return limit_; }
  [[nodiscard]] std::uint64_t bytes_in_use() const { return in_use_; }
  [[nodiscard]] bool has_host_visible_buffers() const { return host_visible_ > 0; }

 private:
  Address choose_address(BufferKind kind, std::uint64_t size);
  void forget_if_freed(Address address);
  Buffer* last_at_or_before(Address address);
  Buffer& add(Address address, BufferKind kind, std::uint64_t size, int device);

  std::uint64_t limit_;
  std::uint64_t in_use_ = 0;
  std::size_t host_visible_ = 0;
  Address cursor_ = kBufferWindow.begin;
  std::uint64_t wide_gaps_given_ = 0;
  std::map<Address, Buffer> buffers_;
  std::set<Address> managed_buffers_;
  std::set<Address> managed_variables_;
  std::deque<Address> freed_;  // oldest first
};

}  // namespace cudalabs::sim
