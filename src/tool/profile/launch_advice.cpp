#include <fmt/format.h>

#include <algorithm>

#include "profile/advice.h"
#include "profile/quantities.h"
#include "system/files.h"
#include "system/text.h"

namespace cudalabs::tool::profiling {
namespace {

std::optional<Advice> check_local_arrays(const Kernel& kernel) {
  const LineCosts& total = kernel.total;
  // printf's arguments are in local memory too, but have fixed places.
  if (total.local_indexed_requests == 0) return {};
  const double weight = share(total.local_requests, l1_wavefronts(total));
  if (weight < 0.1 || total.local_requests < 0.01 * total.instructions) return {};
  // The loop that fills the array is seldom the one that needs the index.
  const auto cost = total.local_indexed_loads > 0 ? &LineCosts::local_indexed_loads
                                                  : &LineCosts::local_indexed_requests;
  return Advice{
      "local-memory", kernel.line_with_most(cost),
      fmt::format("An index that the compiler does not know keeps an array out of registers. It is "
                  "in local memory ({} bytes for each thread), which is as slow as global memory. "
                  "Make every index a constant, by unrolling loops of fixed length, or move the "
                  "array to shared memory.",
                  kernel.stack_bytes),
      weight};
}

std::optional<Advice> check_spills(const Kernel& kernel) {
  constexpr int kHarmlessBytes = 32;
  if (kernel.spill_store_bytes <= kHarmlessBytes) return {};
  return Advice{
      "local-memory", kernel.defined_at,
      fmt::format("{} registers are too few, so ptxas spills to local memory: {} bytes of stores "
                  "and {} of loads. Keep fewer values alive at once, or allow more registers in "
                  "__launch_bounds__ or -maxrregcount.",
                  kernel.registers, kernel.spill_store_bytes, kernel.spill_load_bytes),
      share(kernel.spill_store_bytes, 4.0 * kernel.registers)};
}

/// The kernel's first declaration of shared memory, going by its text.
Place shared_declaration(const Kernel& kernel) {
  const Place& start = kernel.defined_at;
  const std::vector<std::string> text = split(read_file(start.file).value_or(""), '\n');
  for (int number = std::max(start.line, 1); number <= std::ssize(text); ++number) {
    const std::string& line = text[number - 1];
    if (contains(line.substr(0, line.find("//")), "__shared__")) return {start.file, number};
    if (line.starts_with('}')) break;
  }
  return start;
}

/// Where to change what limits the occupancy, and how.
std::pair<Place, std::string> cure_for_occupancy(const Kernel& kernel) {
  using Resource = BlockLimit::Resource;
  const Resource resource = kernel.tightest_limit().resource;
  if (resource == Resource::Registers) {
    return {kernel.defined_at,
            fmt::format("each thread has {} registers. Keep fewer values alive at once, cap the "
                        "registers with __launch_bounds__, or start loads long before their use.",
                        kernel.registers)};
  }
  if (resource == Resource::SharedMemory) {
    const bool is_dynamic = kernel.dynamic_shared_bytes > kernel.static_shared_bytes;
    return {is_dynamic ? kernel.launched_at : shared_declaration(kernel),
            fmt::format("each block of {} threads takes {} bytes of shared memory. Use less of it, "
                        "or give a block more threads.",
                        kernel.threads_per_block(),
                        kernel.static_shared_bytes + kernel.dynamic_shared_bytes)};
  }
  return {kernel.launched_at,
          fmt::format(
              "it takes at most {} blocks, and each has only {}. Use 128 or 256 threads.",
              kernel.blocks_per_sm,
              counted(static_cast<std::size_t>(kernel.threads_per_block()), "thread", "threads"))};
}

std::optional<Advice> check_occupancy(const Kernel& kernel, const Bounds& bounds) {
  const double threads = kernel.blocks_per_sm * kernel.threads_per_block();
  const double filled = share(threads, kernel.device.warps_per_sm * kLanes);
  const bool has_tiny_blocks = kernel.tightest_limit().resource == BlockLimit::Resource::Blocks;
  if (filled > (has_tiny_blocks ? 0.5 : 0.34) || kernel.blocks_per_sm == 0) return {};
  // A small grid is another matter: then no SM is ever full.
  if (has_tiny_blocks && kernel.blocks() <= kernel.device.sms) return {};

  // Many warps are only one way to hide latency. These are the others.
  constexpr double kEnoughToDo = 100;
  const bool works_while_loading =
      kernel.copies_asynchronously ||
      share(kernel.instructions_before_waits, kernel.load_waits) >= kEnoughToDo;
  const bool is_mostly_arithmetic =
      !bounds.busiest().is_memory() &&
      floating_point_instructions(kernel.total) >= kernel.total.instructions / 2;
  const bool loads_plenty = has_nearly_enough_in_flight(kernel);
  const bool is_fair = filled >= 0.25 && (is_mostly_arithmetic || loads_plenty ||
                                          kernel.total.tensor_instructions > 0);
  if (kernel.threads_per_block() >= kLanes && (works_while_loading || is_fair)) return {};

  const auto [place, cure] = cure_for_occupancy(kernel);
  return Advice{"low-occupancy", place,
                fmt::format("An SM holds {} threads where it could hold {}: too few to keep it "
                            "busy while some wait. That is because {}",
                            threads, kernel.device.warps_per_sm * kLanes, cure),
                1 - filled};
}

std::optional<Advice> check_grid(const Kernel& kernel, const Bounds& bounds,
                                 double heaviest_instructions) {
  const LineCosts& total = kernel.total;
  const double sms = kernel.device.sms;
  // More blocks help only if each thread has much to do. Otherwise the input is small, not the
  // grid.
  const double bytes_each =
      share(kernel.dram_bytes(), kernel.blocks() * kernel.threads_per_block());
  // A tuned kernel gives each thread several elements, so a small input gives it few blocks.
  const bool walks_through_data = (kernel.blocks() <= sms / 2 && bytes_each >= 256) ||
                                  (kernel.blocks() <= sms / 8 && bytes_each >= 64);
  const bool computes_long =
      kernel.blocks() <= sms / 8 && share(total.instructions, kernel.warps()) >= 1000;
  // Starting a kernel takes a few microseconds, whatever its grid.
  constexpr double kLongerThanALaunch = 5e-6;
  const bool overloads_sms = kernel.blocks() <= sms / 2 && bounds.seconds >= kLongerThanALaunch &&
                             bounds.busiest().unit != Unit::Atomics;
  // Such as the last pass of a reduction.
  constexpr double kLittleData = 64 * 1024;
  const bool is_minor = kernel.dram_bytes() <= kLittleData && bytes_each <= 1024 &&
                        total.instructions < heaviest_instructions / 30;
  if (!(walks_through_data || computes_long || overloads_sms) || is_minor) return {};
  return Advice{"small-grid", kernel.launched_at,
                fmt::format("The launch has {}, so {} of the GPU's {} SMs have nothing to do. "
                            "Give each block less work, and launch several blocks for each SM.",
                            counted(static_cast<std::size_t>(kernel.blocks()), "block", "blocks"),
                            sms - kernel.blocks(), sms),
                sms / kernel.blocks()};
}

}  // namespace

double bytes_in_flight_needed(const Device& device) {
  constexpr double kLatencyUnderLoad = 1.5e-6;  // Seconds, roughly, with DRAM near its peak.
  return device.dram_bytes_per_second / device.sms * kLatencyUnderLoad;
}

bool has_nearly_enough_in_flight(const Kernel& kernel) {
  return kernel.bytes_in_flight() >= bytes_in_flight_needed(kernel.device) * 2 / 3;
}

std::vector<Advice> advise_on_launch(const Kernel& kernel, const Bounds& bounds,
                                     double heaviest_instructions) {
  std::vector<Advice> all;
  for (const std::optional<Advice>& advice :
       {check_local_arrays(kernel), check_spills(kernel), check_occupancy(kernel, bounds),
        check_grid(kernel, bounds, heaviest_instructions)}) {
    if (advice) all.push_back(*advice);
  }
  return all;
}

}  // namespace cudalabs::tool::profiling
