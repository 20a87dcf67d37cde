#include "runtime/kernel_work.h"

#include <cstring>

#include "checks/host_checks.h"
#include "runtime/node_details.h"
#include "runtime/occupancy.h"

namespace cudalabs::sim {
namespace {

// Managed memory often holds further pointers. Up to this many buffers, one brings in the rest.
// Beyond it that would cost too much at every launch, so the start of each is searched instead.
constexpr std::size_t kFewManagedBuffers = 16;
constexpr std::uint64_t kBytesSearchedForPointers = 64 * 1024;

class PointerSearch {
 public:
  explicit PointerSearch(DeviceMemory& memory) : memory_(memory) {}

  void add(Address address) {
    const Buffer* buffer = memory_.find(address);
    if (buffer == nullptr || !buffer->is_host_visible() || !found.insert(buffer->address).second)
      return;
    if (!buffer->is_host_memory()) unsearched_managed.push_back(buffer);
  }

  void search(std::span<const std::byte> bytes, Window window) {
    const std::byte* const end = bytes.data() + bytes.size() / sizeof(Address) * sizeof(Address);
    for (const std::byte* next = bytes.data(); next != end; next += sizeof(Address)) {
      Address word = 0;
      std::memcpy(&word, next, sizeof word);
      if (word - window.begin < window.size) add(word);
    }
  }

  std::set<Address> found;
  std::vector<const Buffer*> unsearched_managed;

 private:
  DeviceMemory& memory_;
};

Dim3 shape_of(dim3 value) { return {value.x, value.y, value.z}; }

void refuse_if(Runtime& runtime, const std::optional<Finding>& finding, const CallStack& stack,
               cudaError_t status) {
  if (!finding) return;
  runtime.report(*finding, stack);
  throw Refusal{status};
}

void check_launch(Runtime& runtime, const KernelLaunch& launch, const CallStack& stack) {
  const Program& program = *launch.program;
  const int device = runtime.thread().device;
  refuse_if(runtime, check_launch_target(program, runtime.profile()), stack,
            cudaErrorNoKernelImageForDevice);
  refuse_if(runtime, check_launch_shape(program, launch.shape, runtime.profile()), stack,
            runtime.machine.runtime_version >= 13000 ? cudaErrorInvalidValue
                                                     : cudaErrorInvalidConfiguration);
  refuse_if(runtime,
            check_launch_resources(program, launch.shape,
                                   max_dynamic_shared_bytes(runtime, program, device)),
            stack, cudaErrorInvalidValue);
  const int max_threads = attributes_of(runtime, program, device).maxThreadsPerBlock;
  refuse_if(runtime, check_launch_registers(program, launch.shape, max_threads), stack,
            cudaErrorLaunchOutOfResources);
  if (!launch.is_cooperative) return;
  refuse_if(
      runtime,
      check_cooperative_launch(program, launch.shape, max_resident_blocks(runtime, launch, device)),
      stack, cudaErrorCooperativeLaunchTooLarge);
}

}  // namespace

std::size_t max_dynamic_shared_bytes(Runtime& runtime, const Program& program, int device) {
  return attributes_of(runtime, program, device).maxDynamicSharedSizeBytes;
}

std::vector<Address> reachable_host_visible_buffers(Runtime& runtime,
                                                    std::span<const std::byte> arguments) {
  DeviceMemory& memory = runtime.memory;
  if (!memory.has_host_visible_buffers()) return {};
  PointerSearch search(memory);
  search.search(arguments, {0, UINT64_MAX});
  const bool is_given_managed = !search.unsearched_managed.empty();
  for (const Address variable : memory.managed_variables()) {
    search.add(variable);
  }
  if (memory.managed_buffers().size() <= kFewManagedBuffers) {
    if (is_given_managed)
      search.found.insert(memory.managed_buffers().begin(), memory.managed_buffers().end());
    search.unsearched_managed.clear();
  }
  while (!search.unsearched_managed.empty()) {
    const Buffer& buffer = *search.unsearched_managed.back();
    search.unsearched_managed.pop_back();
    runtime.queue.lift_guard(buffer);
    search.search({buffer.data, std::min(buffer.size, kBytesSearchedForPointers)}, kBufferWindow);
  }
  return {search.found.begin(), search.found.end()};
}

Work kernel_work(Runtime& runtime, const cudaKernelNodeParams& parameters, bool is_cooperative,
                 const CallStack& stack) {
  const Program* program = runtime.modules.find_kernel(parameters.func, runtime.thread().device);
  require(program != nullptr, cudaErrorInvalidDeviceFunction);
  KernelLaunch launch{.program = program,
                      .shape = {shape_of(parameters.gridDim), shape_of(parameters.blockDim),
                                parameters.sharedMemBytes},
                      .is_cooperative = is_cooperative};
  check_launch(runtime, launch, stack);
  require(parameters.kernelParams != nullptr || program->parameters.empty());
  refuse_if(runtime, check_launch_arguments(runtime.memory, *program, parameters.kernelParams),
            stack, cudaErrorInvalidValue);

  Work work{.name = "kernel " + program->name, .queued_at = stack};
  NodeDetails& details = add_details(work, cudaGraphNodeTypeKernel);
  details.arguments.resize(program->parameter_bytes);
  for (std::size_t i = 0; i < program->parameters.size(); ++i) {
    std::byte* place = details.arguments.data() + program->parameters[i].offset;
    std::memcpy(place, parameters.kernelParams[i], program->parameters[i].bytes);
    details.argument_addresses.push_back(place);
  }
  // A GPU takes the launch, and faults only if the kernel follows the pointer.
  for (std::size_t offset = 0; offset < details.arguments.size(); offset += sizeof(Address)) {
    Address word = 0;
    std::memcpy(&word, &details.arguments[offset], sizeof word);
    if (const auto finding = runtime.modules.check_for_stand_in(word, "an argument of this launch"))
      runtime.report(*finding, stack);
  }
  details.kernel = parameters;
  details.kernel.kernelParams = details.argument_addresses.data();
  details.is_cooperative = is_cooperative;
  launch.arguments = details.arguments;
  work.run = [&runtime, launch](Work& self) { run_kernel(runtime, launch, self); };
  return work;
}

}  // namespace cudalabs::sim
