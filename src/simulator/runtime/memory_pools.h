// The pools behind cudaMallocAsync. They only keep accounts: each allocation has its own addresses,
// so that a use after its free is still found.
#pragma once

#include <driver_types.h>

#include <map>

#include "machine/address_map.h"

namespace cudalabs::sim {

struct MemoryPool {
  // Gives back what is reserved beyond `bytes` and not in use.
  void trim_to(std::uint64_t bytes);

  int device = 0;
  bool is_default = false;
  std::map<cudaMemPoolAttr, std::uint64_t> attributes{
      {cudaMemPoolReuseFollowEventDependencies, 1},
      {cudaMemPoolReuseAllowOpportunistic, 1},
      {cudaMemPoolReuseAllowInternalDependencies, 1}};
  std::map<int, cudaMemAccessFlags> access;  // by device
};

class MemoryPools {
 public:
  Address create(int device);
  void destroy(Address handle);
  MemoryPool& pool(Address handle);  // throws Refusal

  Address default_of(int device);
  Address current_of(int device);
  void set_current(int device, Address handle);

  void note_allocation(Address handle, Address address, std::uint64_t bytes);
  void note_free(Address address);

  // What a wait does: each pool keeps no more than its release threshold.
  void release_excess();
  void drop_those_of(int device);

 private:
  struct Allocation {
    Address pool;
    std::uint64_t bytes;
  };

  std::map<Address, MemoryPool> pools_;
  std::map<int, Address> defaults_;
  std::map<int, Address> chosen_;
  std::map<Address, Allocation> allocations_;
  Address next_handle_ = 0x7'0000'0000;
};

}  // namespace cudalabs::sim
