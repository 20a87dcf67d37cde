// A piece of memory that kernels can address: an allocation, a variable or a shared array.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "machine/address_map.h"
#include "machine/byte_set.h"
#include "report/call_stack.h"

namespace cudalabs::sim {

// Fills memory that nothing has written. It is a NaN as a float and, doubled, as a double.
inline constexpr std::uint32_t kPoison = 0x7FF8DEAD;

// `start` must be aligned to four bytes.
void fill_with_poison(std::byte* start, std::size_t size);

enum class BufferKind : std::uint8_t {
  Device,           // cudaMalloc
  Managed,          // cudaMallocManaged
  Pinned,           // cudaMallocHost
  Registered,       // cudaHostRegister
  Heap,             // malloc in a kernel
  Variable,         // __device__
  ManagedVariable,  // __managed__
  Constant,         // __constant__
  Internal,         // string literals and kernel parameters
  Shared,
  DynamicShared,
};

// What the program has said about where managed memory should live. Nothing acts on it.
struct PlacementHints {
  static constexpr int kNowhere = -2;  // cudaInvalidDeviceId

  bool is_read_mostly = false;
  int preferred = kNowhere;
  int last_prefetch = kNowhere;
};

struct TexelLayout;

struct Buffer {
  // The `size` bytes from `offset`, with poison in any that have never been touched.
  std::byte* bytes(std::uint64_t offset, std::uint64_t length) {
    if (!touched_chunks.full()) touch(offset, length);
    return data + offset;
  }

  // As bytes(), for a caller that is about to write all of them.
  std::byte* bytes_to_overwrite(std::uint64_t offset, std::uint64_t length);

  [[nodiscard]] bool contains(Address first, std::uint64_t length) const {
    return first - address <= size && length <= size - (first - address);
  }
  [[nodiscard]] bool is_shared() const { return kind >= BufferKind::Shared; }
  [[nodiscard]] bool is_host_memory() const {
    return kind == BufferKind::Pinned || kind == BufferKind::Registered;
  }
  // Whether host code may use it too. If so, `data` is at `address`.
  [[nodiscard]] bool is_host_visible() const {
    return is_host_memory() || kind == BufferKind::Managed || kind == BufferKind::ManagedVariable;
  }

  // Poison is written a chunk at a time on first use, so that untouched memory costs nothing.
  static constexpr std::uint64_t kChunkBytes = 64 * 1024;
  void touch(std::uint64_t offset, std::uint64_t length);

  Address address = 0;
  std::uint64_t size = 0;
  std::byte* data = nullptr;
  BufferKind kind = BufferKind::Device;
  bool freed = false;
  int device = 0;
  Address context = 0;        // the handle of the one that an allocation belongs to
  bool from_driver = false;   // cuMemAlloc made it, so findings speak of cuMemFree
  unsigned flags = 0;         // as given to cudaHostAlloc
  bool from_graph = false;    // it is for a graph's allocation node
  bool awaits_graph = false;  // and that node has yet to run
  PlacementHints placement;
  ByteSet touched_chunks;
  ByteSet defined;   // the bytes known to hold a value that the program put there
  std::string name;  // as in the PTX; allocations have none
  CallStack allocated_at;
  CallStack freed_at;

  std::shared_ptr<const TexelLayout> array;  // if it is a CUDA array
  bool is_texture = false;                   // it holds a Texture
  int odd_filler = 0;                        // see checks/memset_check.h
  std::shared_ptr<const CallStack> filled_at;
};

}  // namespace cudalabs::sim
