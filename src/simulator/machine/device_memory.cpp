#include "machine/device_memory.h"

#include <sys/mman.h>

#include <algorithm>

namespace cudalabs::sim {
namespace {

constexpr std::uint64_t kMiB = std::uint64_t{1} << 20;

// Any 32-bit index into an array of floats or doubles stays within this of it.
constexpr std::uint64_t kWidestGap = std::uint64_t{36} << 30;
constexpr std::uint64_t kBuffersWithWidestGap = 200;
constexpr std::uint64_t kNarrowestGap = kMiB;

constexpr std::size_t kFreedBuffersRemembered = 4096;

// The host sees managed and pinned memory directly, so its poison cannot wait until first use.
// Larger buffers go without, and so cost nothing until they are touched.
constexpr std::uint64_t kMaxPoisonedAtOnce = 16 * kMiB;

constexpr std::uint64_t kHugePage = 2 * kMiB;

std::byte* map_at(Address address, std::uint64_t size) {
  void* wanted = reinterpret_cast<void*>(address);
  void* start = mmap(wanted, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return start == MAP_FAILED ? nullptr : static_cast<std::byte*>(start);
}

bool is_mapped(const Buffer& buffer) {
  return buffer.is_host_visible() || buffer.size >= kHugePage;
}

}  // namespace

DeviceMemory::~DeviceMemory() {
  for (Buffer* buffer : live_buffers()) {
    free(*buffer);
  }
}

Address DeviceMemory::choose_address(BufferKind kind, std::uint64_t size) {
  std::uint64_t gap = kNarrowestGap;
  if (kind != BufferKind::Internal && kind != BufferKind::Heap) {
    // Later gaps shrink with the square of their number, so that together they fit the window.
    const std::uint64_t excess = wide_gaps_given_++ / kBuffersWithWidestGap + 1;
    gap = round_up(std::max(kWidestGap / (excess * excess), kNarrowestGap), kNarrowestGap);
  }
  const std::uint64_t span = gap + round_up(size, kNarrowestGap) + gap;
  for (;;) {
    if (cursor_ + span > kBufferWindow.end()) cursor_ = kBufferWindow.begin;
    const Buffer* obstacle = last_at_or_before(cursor_ + span - 1);
    if (obstacle == nullptr || obstacle->address + obstacle->size <= cursor_) break;
    cursor_ = round_up(obstacle->address + obstacle->size, kNarrowestGap) + kNarrowestGap;
  }
  cursor_ += span;
  return cursor_ - span + gap;
}

Buffer& DeviceMemory::add(Address address, BufferKind kind, std::uint64_t size, int device) {
  Buffer& buffer = buffers_[address];
  buffer = Buffer{.address = address, .size = size, .kind = kind, .device = device};
  buffer.defined = ByteSet(size);
  if (buffer.is_host_visible()) ++host_visible_;
  if (kind == BufferKind::Managed) managed_buffers_.insert(address);
  if (kind == BufferKind::ManagedVariable) managed_variables_.insert(address);
  return buffer;
}

Buffer* DeviceMemory::allocate(BufferKind kind, std::uint64_t size, int device) {
  if (size == 0 || size > limit_ - in_use_) return nullptr;
  return allocate_at(choose_address(kind, size), kind, size, device);
}

Buffer* DeviceMemory::allocate_at(Address address, BufferKind kind, std::uint64_t size,
                                  int device) {
  if (size > limit_ - in_use_) return nullptr;
  const Buffer wanted{.address = address, .size = size, .kind = kind};
  const bool host_visible = wanted.is_host_visible();
  std::byte* data = is_mapped(wanted) ? map_at(host_visible ? wanted.address : 0, size)
                                      : static_cast<std::byte*>(std::calloc(size, 1));
  if (data == nullptr) return nullptr;

  Buffer& buffer =
      add(host_visible ? reinterpret_cast<Address>(data) : wanted.address, kind, size, device);
  buffer.data = data;
  in_use_ += size;
  if (!host_visible) {
    buffer.touched_chunks = ByteSet(round_up(size, Buffer::kChunkBytes) / Buffer::kChunkBytes);
  } else if (size <= kMaxPoisonedAtOnce) {
    fill_with_poison(data, size);
  } else {
    buffer.defined.insert(0, size);
  }
  return &buffer;
}

Buffer* DeviceMemory::adopt(void* start, std::uint64_t size, int device) {
  const auto address = reinterpret_cast<Address>(start);
  const Buffer* other = last_at_or_before(address + size - 1);
  if (other != nullptr && other->address + other->size > address) return nullptr;
  Buffer& buffer = add(address, BufferKind::Registered, size, device);
  buffer.data = static_cast<std::byte*>(start);
  buffer.defined.insert(0, size);
  return &buffer;
}

void DeviceMemory::free(Buffer& buffer) {
  if (buffer.is_host_visible()) --host_visible_;
  managed_buffers_.erase(buffer.address);
  managed_variables_.erase(buffer.address);
  if (buffer.kind != BufferKind::Registered) {
    in_use_ -= buffer.size;
    if (is_mapped(buffer)) {
      munmap(buffer.data, buffer.size);
    } else {
      std::free(buffer.data);
    }
  }
  if (!kBufferWindow.contains(buffer.address)) {  // the host may use these addresses again
    buffers_.erase(buffer.address);
    return;
  }
  buffer.freed = true;
  buffer.data = nullptr;
  buffer.defined = ByteSet();
  buffer.touched_chunks = ByteSet();
  freed_.push_back(buffer.address);
}

void DeviceMemory::forget_if_freed(Address address) {
  const auto found = buffers_.find(address);
  if (found != buffers_.end() && found->second.freed) buffers_.erase(found);
}

void DeviceMemory::forget_old_buffers() {
  while (freed_.size() > kFreedBuffersRemembered) {
    forget_if_freed(freed_.front());
    freed_.pop_front();
  }
}

void DeviceMemory::restart() {
  for (const Address address : freed_) {
    forget_if_freed(address);
  }
  freed_.clear();
  cursor_ = kBufferWindow.begin;
  wide_gaps_given_ = 0;
}

Buffer* DeviceMemory::last_at_or_before(Address address) {
  const auto after = buffers_.upper_bound(address);
  return after == buffers_.begin() ? nullptr : &std::prev(after)->second;
}

Buffer* DeviceMemory::find(Address address) {
  Buffer* buffer = last_at_or_before(address);
  return buffer != nullptr && !buffer->freed && buffer->contains(address, 1) ? buffer : nullptr;
}

Buffer* DeviceMemory::nearest(Address address) {
  if (!kBufferWindow.contains(address)) return find(address);
  Buffer* before = last_at_or_before(address);
  if (before != nullptr && !kBufferWindow.contains(before->address)) before = nullptr;
  const auto next = buffers_.upper_bound(address);
  if (next == buffers_.end() || !kBufferWindow.contains(next->first)) return before;
  if (before == nullptr) return &next->second;
  const Address end = before->address + before->size;
  return address < end || address - end <= next->first - address ? before : &next->second;
}

std::vector<Buffer*> DeviceMemory::live_buffers() {
  std::vector<Buffer*> live;
  for (auto& [address, buffer] : buffers_) {
    if (!buffer.freed) live.push_back(&buffer);
  }
  return live;
}

}  // namespace cudalabs::sim
