#include "runtime/memory_pools.h"

#include <algorithm>

#include "runtime/refusal.h"

namespace cudalabs::sim {
namespace {

constexpr std::uint64_t kPoolStepBytes = std::uint64_t{32} << 20;

}  // namespace

void MemoryPool::trim_to(std::uint64_t bytes) {
  std::uint64_t& reserved = attributes[cudaMemPoolAttrReservedMemCurrent];
  const std::uint64_t kept = std::max(attributes[cudaMemPoolAttrUsedMemCurrent], bytes);
  if (kept < reserved) reserved = round_up(kept, kPoolStepBytes);
}

Address MemoryPools::create(int device) {
  pools_[next_handle_] = {.device = device, .access = {{device, cudaMemAccessFlagsProtReadWrite}}};
  return next_handle_++;
}

void MemoryPools::destroy(Address handle) {
  require(!pool(handle).is_default);
  std::erase_if(chosen_, [&](const auto& entry) { return entry.second == handle; });
  pools_.erase(handle);
}

MemoryPool& MemoryPools::pool(Address handle) {
  require(pools_.contains(handle));
  return pools_.at(handle);
}

Address MemoryPools::default_of(int device) {
  Address& handle = defaults_[device];
  if (handle == 0) handle = create(device);
  pool(handle).is_default = true;
  return handle;
}

Address MemoryPools::current_of(int device) {
  return chosen_.contains(device) ? chosen_.at(device) : default_of(device);
}

void MemoryPools::set_current(int device, Address handle) {
  require(pool(handle).device == device);
  chosen_[device] = handle;
}

void MemoryPools::note_allocation(Address handle, Address address, std::uint64_t bytes) {
  allocations_[address] = {handle, bytes};
  auto& attributes = pool(handle).attributes;
  const std::uint64_t used = attributes[cudaMemPoolAttrUsedMemCurrent] += bytes;
  const auto raise = [&](cudaMemPoolAttr attribute, std::uint64_t value) {
    attributes[attribute] = std::max(attributes[attribute], value);
  };
  raise(cudaMemPoolAttrUsedMemHigh, used);
  raise(cudaMemPoolAttrReservedMemCurrent, round_up(used, kPoolStepBytes));
  raise(cudaMemPoolAttrReservedMemHigh, round_up(used, kPoolStepBytes));
}

void MemoryPools::note_free(Address address) {
  const auto freed = allocations_.extract(address);
  if (freed && pools_.contains(freed.mapped().pool))
    pool(freed.mapped().pool).attributes[cudaMemPoolAttrUsedMemCurrent] -= freed.mapped().bytes;
}

void MemoryPools::release_excess() {
  for (auto& [handle, one] : pools_) {
    one.trim_to(one.attributes[cudaMemPoolAttrReleaseThreshold]);
  }
}

void MemoryPools::drop_those_of(int device) {
  std::erase_if(pools_, [&](const auto& entry) { return entry.second.device == device; });
  std::erase_if(allocations_,
                [&](const auto& entry) { return !pools_.contains(entry.second.pool); });
  defaults_.erase(device);
  chosen_.erase(device);
}

}  // namespace cudalabs::sim
