#include "runtime/host_guard.h"

#include <sys/mman.h>
#include <unistd.h>

namespace cudalabs::sim {
namespace {

void set_access(Address begin, std::uint64_t size, int access) {
  mprotect(reinterpret_cast<void*>(begin), size, access);
}

}  // namespace

std::uint64_t HostGuard::page_bytes() { return sysconf(_SC_PAGESIZE); }

void HostGuard::protect(DeviceMemory& memory, const std::vector<Address>& buffers) {
  for (const Address address : std::set(buffers.begin(), buffers.end())) {
    const Buffer* buffer = memory.find(address);
    if (buffer == nullptr) continue;
    const Address begin = round_up(buffer->address, page_bytes());
    Address end = round_up(buffer->address + buffer->size, page_bytes());
    // The ends of registered memory share their pages with the host's other variables.
    if (buffer->kind == BufferKind::Registered && end != buffer->address + buffer->size)
      end -= page_bytes();
    if (begin >= end) continue;
    set_access(begin, end - begin, PROT_NONE);
    protected_[begin] = end - begin;
    readable_pages_.erase(readable_pages_.lower_bound(begin), readable_pages_.lower_bound(end));
  }
}

void HostGuard::release(Address buffer) {
  if (const auto range = protected_.extract(buffer))
    set_access(range.key(), range.mapped(), PROT_READ | PROT_WRITE);
}

void HostGuard::release_all() {
  for (const auto& [begin, size] : protected_) {
    set_access(begin, size, PROT_READ | PROT_WRITE);
  }
  protected_.clear();
  readable_pages_.clear();
}

std::optional<AccessKind> HostGuard::let_through(Address address) {
  const Address page = address / page_bytes() * page_bytes();
  const auto after = protected_.upper_bound(page);

  const bool is_protected =
      after != protected_.begin() && page - std::prev(after)->first < std::prev(after)->second;
  if (!is_protected) return std::nullopt;
  const bool is_first_fault = readable_pages_.insert(page).second;
  set_access(page, page_bytes(), is_first_fault ? PROT_READ : PROT_READ | PROT_WRITE);
  return is_first_fault ? AccessKind::Load : AccessKind::Store;
}

}  // namespace cudalabs::sim
