#include "runtime/child_launches.h"

#include "checks/host_checks.h"
#include "machine/address_resolution.h"
#include "machine/instructions/system_calls.h"
#include "report/text.h"
#include "runtime/kernel_work.h"
#include "runtime/occupancy.h"
#include "runtime/transfers.h"

namespace cudalabs::sim {
namespace {

// cudaStreamTailLaunch and cudaStreamFireAndForget, which only device code can name.
constexpr Address kTailStream = 3;
constexpr Address kFireAndForgetStream = 4;
constexpr Address kFirstDeviceHandle = 0x100;

template <typename T>
void give_to_kernel(const LaneCall& call, T value) {
  const Address address = call.argument(0);
  const Region region = region_near(call.step, address);
  require(region.holds(address, sizeof value));
  std::memcpy(bytes_in(region, call.lane, address, sizeof value), &value, sizeof value);
  if (region.buffer != nullptr) region.buffer->defined.insert(address - region.begin, sizeof value);
}

}  // namespace

ChildLaunches::~ChildLaunches() {
  for (const auto& [string, address] : strings_) {
    runtime_.memory.free(*runtime_.memory.find(address));
  }
}

// Whatever the parent does after a launch is not ordered before the child, and cannot be after it.
void ChildLaunches::accessed(const Access& access) {
  if (!children_.beside_parent.empty())
    FootprintRecorder(children_.beside_parent.back().parent_afterwards).accessed(access);
}

std::uint64_t ChildLaunches::call(DeviceFunction function, const LaneCall& call) {
  const std::pair thread(call.step.warp->block->index, call.step.warp->thread(call.lane));
  try {
    switch (function) {
      case DeviceFunction::GetParameterBuffer: return begin_launch(call);
      case DeviceFunction::GetLastError: return std::exchange(last_errors_[thread], cudaSuccess);
      case DeviceFunction::PeekAtLastError: return last_errors_[thread];
      case DeviceFunction::GetErrorName:
        return device_string(cudaGetErrorName(call.argument<cudaError_t>(0)));
      case DeviceFunction::GetErrorString:
        return device_string(cudaGetErrorString(call.argument<cudaError_t>(0)));
      default: perform(function, call); return cudaSuccess;
    }
  } catch (const Refusal& refusal) {
    last_errors_[thread] = refusal.status;
    return function == DeviceFunction::GetParameterBuffer ? 0 : refusal.status;
  }
}

void ChildLaunches::perform(DeviceFunction function, const LaneCall& call) {
  const Address first = call.argument(0);
  switch (function) {
    case DeviceFunction::Launch: launch(call); break;
    case DeviceFunction::Memcpy:
      check_copy_ends(call, {first, call.argument(1)}, call.argument(2));
      queue(call, call.argument(4),
            copy_work(runtime_, linear_copy(pointer_to(first), pointer_to(call.argument(1)),
                                            call.argument(2), cudaMemcpyDeviceToDevice)));
      break;
    case DeviceFunction::Memset:
      if (call.argument(2) == 0) break;
      check_copy_ends(call, {first}, call.argument(2));
      queue(call, call.argument(3),
            fill_work(runtime_, {.dst = pointer_to(first),
                                 .value = call.argument<std::uint8_t>(1),
                                 .elementSize = 1,
                                 .width = call.argument(2),
                                 .height = 1}));
      break;
    case DeviceFunction::CreateHandle:
      give_to_kernel(call, kFirstDeviceHandle + ++tracks_made_);
      handles_[kFirstDeviceHandle + tracks_made_].track = tracks_made_;
      break;
    case DeviceFunction::DestroyHandle: require(handles_.erase(first) != 0); break;
    case DeviceFunction::RecordEvent:
      line_of(call, first).tail = line_of(call, call.argument(1)).tail;
      break;
    case DeviceFunction::WaitForEvent:
      line_of(call, first).tail.include(line_of(call, call.argument(1)).tail);
      break;
    case DeviceFunction::Malloc: {
      const Address address = allocate_on_heap(call, call.argument(1));
      give_to_kernel(call, address);
      require(address != 0, cudaErrorMemoryAllocation);
      break;
    }
    case DeviceFunction::Free: free_on_heap(call); break;
    case DeviceFunction::GetDevice: give_to_kernel(call, parent_.device); break;
    default: break;
  }
}

void ChildLaunches::refuse_if(const std::optional<Finding>& finding, const LaneCall& call,
                              cudaError_t status) {
  if (!finding) return;
  if (auto* entry = findings_.add(finding->kind, call.step.frame->user_site(call.op),
                                  *call.step.warp, lane_bit(call.lane))) {
    entry->finding.message = finding->message;
    entry->finding.notes = finding->notes;
  }
  throw Refusal{status};
}

void ChildLaunches::check_copy_ends(const LaneCall& call, std::initializer_list<Address> ends,
                                    std::uint64_t bytes) {
  std::string_view role = "destination";
  for (const Address end : ends) {
    if (bytes == 0) return;
    refuse_if(check_copy_end(runtime_.memory, "call", {role, end, bytes, true}), call,
              cudaErrorInvalidValue);
    role = "source";
  }
}

// <<<>>> asks for a buffer, stores the arguments in it, and then launches it.
Address ChildLaunches::begin_launch(const LaneCall& call) {
  const Program* program =
      runtime_.modules.find_kernel_at(call.argument(0), call.step.grid->program(), parent_.device);
  require(program != nullptr, cudaErrorInvalidDeviceFunction);
  const Buffer& buffer = allocate_internal(runtime_, program->parameter_bytes, parent_.device);
  unlaunched_[buffer.address] = {
      program, {call.argument<Dim3>(1), call.argument<Dim3>(2), call.argument(3)}};
  return buffer.address;
}

void ChildLaunches::launch(const LaneCall& call) {
  auto entry = unlaunched_.extract(call.argument(0));
  require(!entry.empty());
  KernelLaunch& child = entry.mapped();
  const Program& program = *child.program;
  Buffer& buffer = *runtime_.memory.find(entry.key());
  child.arguments.assign(buffer.data, buffer.data + program.parameter_bytes);
  runtime_.memory.free(buffer);

  refuse_if(check_launch_shape(program, child.shape, runtime_.machine.devices[parent_.device]),
            call, cudaErrorInvalidConfiguration);
  refuse_if(check_launch_resources(program, child.shape,
                                   max_dynamic_shared_bytes(runtime_, program, parent_.device)),
            call, cudaErrorInvalidConfiguration);
  const int max_threads = attributes_of(runtime_, program, parent_.device).maxThreadsPerBlock;
  refuse_if(check_launch_registers(program, child.shape, max_threads), call,
            cudaErrorLaunchOutOfResources);
  refuse_if(check_child_arguments(program, child.arguments), call, cudaErrorInvalidValue);
  queue(call, call.argument(1), {.name = "kernel " + program.name}, std::move(child));
}

ChildLaunches::Line& ChildLaunches::line_of(const LaneCall& call, Address handle) {
  if (handle >= kTailStream) {
    require(handles_.contains(handle));
    return handles_.at(handle);
  }
  Line& own = default_streams_[call.step.warp->block->index];
  if (own.track == 0) own.track = ++tracks_made_;
  return own;
}

void ChildLaunches::queue(const LaneCall& call, Address stream, Work work, KernelLaunch kernel) {
  work.queued_at = parent_.queued_at;
  work.line_in_parent = call.step.frame->user_site(call.op).line;
  work.stream = parent_.stream;
  work.device = parent_.device;
  work.sequence = parent_.sequence;
  work.graph_launch = parent_.graph_launch;
  work.depth = parent_.depth + 1;
  work.wants_footprint = true;
  if (stream == kTailStream) {
    children_.tail.push_back({std::move(work), std::move(kernel)});
    return;
  }
  Line alone{++tracks_made_};
  Line& line = stream == kFireAndForgetStream ? alone : line_of(call, stream);
  // Children share their parent's sequence, so they are numbered by their places instead.
  line.tail.include(line.track, children_.beside_parent.size() + 1);
  work.track = line.track;
  work.done = line.tail;
  children_.beside_parent.push_back({std::move(work), std::move(kernel)});
}

Address ChildLaunches::device_string(const char* string) {
  Address& address = strings_[string];
  if (address != 0) return address;
  const Buffer& buffer = allocate_internal(runtime_, std::strlen(string) + 1, parent_.device);
  std::memcpy(buffer.data, string, buffer.size);
  return address = buffer.address;
}

}  // namespace cudalabs::sim
