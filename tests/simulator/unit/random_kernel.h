// Small random kernels for testing the race check, and their PTX.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "machine/op.h"

namespace cudalabs::sim::testing {

inline constexpr int kBlocks = 2;
inline constexpr int kBlockThreads = 64;
inline constexpr int kThreads = kBlocks * kBlockThreads;
inline constexpr int kDataBytes = 1024;

// One source line, which every thread passes in turn. Statement n is line n + 1.
struct Statement {
  enum class Type : std::uint8_t { Access, Barrier, SyncWarp, Handover };

  Type type = Type::Barrier;

  // Access: thread first + i, for i below count, touches the element at offset + i * stride.
  AccessKind kind = AccessKind::Load;
  bool is_shared = false;
  int bytes = 4;
  int first = 0;
  int count = 1;
  int offset = 0;
  int stride = 0;

  std::uint32_t mask = 0;  // SyncWarp: the lanes that take part, in every warp
  int receiver = 0;  // Handover: `first` fences and raises a flag, for which this thread waits
};

using Kernel = std::vector<Statement>;

// Without `anything_goes`, the only synchronisation is of whole blocks and whole warps.
Kernel random_kernel(std::uint32_t seed, bool anything_goes);

// No two threads or statements store the same value.
std::string ptx_of(const Kernel& kernel);

}  // namespace cudalabs::sim::testing
