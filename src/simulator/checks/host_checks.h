// Judges the arguments of runtime calls. Each function gives the finding, if there is one, without
// its own line: the runtime adds that of the call.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cudalabs/finding.h"
#include "cudalabs/profile.h"
#include "machine/grid.h"

namespace cudalabs::sim {

// The destination or the source of a copy, or the target of a memset.
struct CopyEnd {
  std::string_view role;  // "destination" or "source"
  Address address;
  std::uint64_t bytes;
  bool must_be_on_device;
};

std::optional<Finding> check_copy_end(DeviceMemory& memory, std::string_view call,
                                      const CopyEnd& end);

// cudaFree, cudaFreeHost and cuMemFree.
enum class FreeCall : std::uint8_t { Device, Host, Driver };

std::optional<Finding> check_free(DeviceMemory& memory, Address address, FreeCall free_call);

std::optional<Finding> check_launch_target(const Program& program, const DeviceProfile& device);
// `max_threads` is how many the registers of a block suffice for.
std::optional<Finding> check_launch_registers(const Program& program, const LaunchShape& shape,
                                              int max_threads);
std::optional<Finding> check_launch_shape(const Program& program, const LaunchShape& shape,
                                          const DeviceProfile& device);
std::optional<Finding> check_launch_resources(const Program& program, const LaunchShape& shape,
                                              std::size_t max_dynamic_shared_bytes);

std::optional<Finding> check_cooperative_launch(const Program& program, const LaunchShape& shape,
                                                std::size_t max_resident_blocks);

// For a launch from a kernel.
std::optional<Finding> check_child_arguments(const Program& program,
                                             std::span<const std::byte> arguments);

// `arguments` is the array of cudaLaunchKernel or cuLaunchKernel.
std::optional<Finding> check_launch_arguments(DeviceMemory& memory, const Program& program,
                                              void* const* arguments);

// Whether the program itself must free the buffer.
bool is_allocation(const Buffer& buffer);

// One finding, with its line, for each place that allocated what is still live.
std::vector<Finding> check_leaks(DeviceMemory& memory);

// Why host code faulted at `address`, if it is one that the simulator handed out.
std::optional<Finding> explain_host_fault(DeviceMemory& memory, Address address,
                                          const CallStack& stack);

}  // namespace cudalabs::sim
