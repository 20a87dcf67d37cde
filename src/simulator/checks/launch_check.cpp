#include <array>

#include "checks/host_checks.h"
#include "report/text.h"

namespace cudalabs::sim {
namespace {

Finding bad_launch(const Program& program, const std::string& problem, const std::string& advice) {
  return {.kind = Kind::BadLaunch,
          .message = text(program.name, " is launched with ", problem, ", so it does not run"),
          .notes = {{{}, advice}}};
}

}  // namespace

std::optional<Finding> check_launch_target(const Program& program, const DeviceProfile& device) {
  // The simulator needs Turing's PTX even when it pretends to be an older GPU.
  constexpr int kOldestTarget = 75;
  const int latest = device.major * 10 + device.minor;
  if (program.target <= std::max(latest, kOldestTarget)) return std::nullopt;
  return bad_launch(
      program,
      text("code for sm_", program.target, " on the ", device.name, ", which is sm_", latest),
      text("A GPU cannot run code for a later one. Compile with -arch=sm_", latest, "."));
}

std::optional<Finding> check_launch_registers(const Program& program, const LaunchShape& shape,
                                              int max_threads) {
  if (!program.figures || shape.block.volume() <= static_cast<std::uint64_t>(max_threads)) {
    return std::nullopt;
  }
  return bad_launch(
      program,
      text(shape.block.volume(), " threads of ", program.figures->registers,
           " registers each, more than a block has room for"),
      text("Use blocks of at most ", max_threads, " threads. Or mark the kernel __launch_bounds__(",
           shape.block.volume(), "), which makes the compiler use fewer registers."));
}

std::optional<Finding> check_launch_shape(const Program& program, const LaunchShape& shape,
                                          const DeviceProfile& device) {
  const Dim3 block = shape.block;
  const Dim3 grid = shape.grid;
  if (block.volume() == 0)
    return bad_launch(program, "no threads in a block", "Every dimension must be at least 1.");
  if (grid.volume() == 0) {
    return bad_launch(program, "no blocks",
                      "Does the block count round up, as (n + threads - 1) / threads does? "
                      "If there is nothing to do, skip the launch.");
  }
  if (block.volume() > static_cast<std::uint64_t>(device.max_threads_per_block)) {
    return bad_launch(program,
                      text(block.volume(), " threads in a block, more than the ",
                           device.max_threads_per_block, " allowed"),
                      "Use smaller blocks and more of them. The order is <<<blocks, threads>>>.");
  }
  struct Limit {
    std::string_view name;
    std::int64_t value;
    int limit;
  };
  const std::array<Limit, 6> limits = {{{"blockDim.x", block.x, device.max_block_x},
                                        {"blockDim.y", block.y, device.max_block_y},
                                        {"blockDim.z", block.z, device.max_block_z},
                                        {"gridDim.x", grid.x, device.max_grid_x},
                                        {"gridDim.y", grid.y, device.max_grid_y},
                                        {"gridDim.z", grid.z, device.max_grid_z}}};
  for (const auto& [name, value, limit] : limits) {
    if (value <= limit) continue;
    return bad_launch(
        program, text(name, " = ", value, ", more than the ", limit, " allowed"),
        "Put the longest dimension in x, or let each thread loop over several elements.");
  }
  return std::nullopt;
}

std::optional<Finding> check_launch_resources(const Program& program, const LaunchShape& shape,
                                              std::size_t max_dynamic_shared_bytes) {
  if (program.max_threads != 0 && shape.block.volume() > program.max_threads) {
    return bad_launch(
        program,
        text(shape.block.volume(), " threads in a block, more than its __launch_bounds__ of ",
             program.max_threads),
        "Use smaller blocks, or raise the bound.");
  }
  if (shape.dynamic_shared_bytes > max_dynamic_shared_bytes) {
    return bad_launch(
        program,
        text(shape.dynamic_shared_bytes, " bytes of dynamic shared memory, more than the ",
             max_dynamic_shared_bytes, " allowed"),
        "The size is for one block, not for the grid. To use more, ask first with "
        "cudaFuncSetAttribute.");
  }
  return std::nullopt;
}

std::optional<Finding> check_cooperative_launch(const Program& program, const LaunchShape& shape,
                                                std::size_t max_resident_blocks) {
  if (shape.grid.volume() <= max_resident_blocks) return std::nullopt;
  return bad_launch(program,
                    text(shape.grid.volume(), " cooperating blocks, more than the ",
                         max_resident_blocks, " that the GPU can run at once"),
                    "Launch at most cudaOccupancyMaxActiveBlocksPerMultiprocessor times the number "
                    "of SMs, and let each thread loop over several elements.");
}

std::optional<Finding> check_child_arguments(const Program& program,
                                             std::span<const std::byte> arguments) {
  for (std::size_t i = 0; i < program.parameters.size(); ++i) {
    Address address = 0;
    if (program.parameters[i].bytes != sizeof address) continue;
    std::memcpy(&address, &arguments[program.parameters[i].offset], sizeof address);
    if (!kLocalWindow.contains(address) && !kSharedWindow.contains(address)) continue;
    return bad_launch(
        program,
        text("a pointer to its parent's ", kLocalWindow.contains(address) ? "local" : "shared",
             " memory as argument ", i + 1),
        "A child can reach only global memory. On a GPU what it does is undefined.");
  }
  return std::nullopt;
}

std::optional<Finding> check_launch_arguments(DeviceMemory& memory, const Program& program,
                                              void* const* arguments) {
  constexpr Address kLowestHostAddress = 0x10000;
  for (std::size_t i = 0; i < program.parameters.size(); ++i) {
    const auto address = reinterpret_cast<Address>(arguments[i]);
    const Buffer* buffer = memory.find(address);
    if (address >= kLowestHostAddress && (buffer == nullptr || buffer->is_host_visible())) continue;
    return bad_launch(
        program,
        text(buffer != nullptr ? "a device pointer" : text("the number ", address),
             " in place of the address of argument ", i + 1),
        "The array holds the address of each argument, also of one that is itself a pointer, as in "
        "{&pointer, &n}. On a GPU the program crashes here.");
  }
  return std::nullopt;
}

}  // namespace cudalabs::sim
