#include <fmt/format.h>

#include <algorithm>

#include "profile/advice.h"
#include "profile/quantities.h"

namespace cudalabs::tool::profiling {
namespace {

constexpr std::size_t kMostIdeas = 2;

/// Whether the unit would bound the kernel, or soon would after some tuning.
bool is_busy(const Bounds& bounds, Unit unit) {
  return bounds.seconds_of(unit) >= bounds.seconds / 2;
}

std::optional<Advice> find_repeated_trip(const Kernel& kernel, const Bounds& bounds) {
  if (!is_busy(bounds, Unit::Dram)) return {};
  // Without this, the two kernels may just be two ways of doing the same thing.
  const bool takes_a_result = std::ranges::any_of(kernel.arrays, [&](const ArrayUse& array) {
    const bool is_running_total =
        array.bytes_written > 0 && array.bytes_read < kernel.dram_bytes() / 4;
    return !is_running_total && array.bytes_read > 0 && array.earlier_bytes_written > 0;
  });
  if (!takes_a_result) return {};
  for (const ArrayUse& array : kernel.arrays) {
    const bool was_written = array.earlier_bytes_written >= array.bytes_read / 2;
    const bool was_read = array.earlier_bytes_read >= array.bytes_read / 2;
    if (array.bytes_read < kernel.dram_bytes() / 4 || !(was_written || was_read)) continue;
    if (array.earlier_kernel == kernel.name) continue;
    return Advice{
        "repeated-trip", kernel.line_with_most(&LineCosts::load_bytes),
        fmt::format("It reads {} of `{}`, which {} has just {}. If the two are steps of one job, "
                    "a single kernel would save that trip through memory.",
                    in_units(array.bytes_read, "B"), array.name, array.earlier_kernel,
                    was_written ? "written" : "read")};
  }
  return {};
}

std::optional<Advice> find_few_bytes_in_flight(const Kernel& kernel, const Bounds& bounds) {
  const double needed = bytes_in_flight_needed(kernel.device);
  const double bytes = kernel.bytes_in_flight();
  if (!is_busy(bounds, Unit::Dram) || bytes == 0 || bytes >= needed) return {};
  return Advice{
      "bytes-in-flight", kernel.line_with_most(&LineCosts::load_requests),
      fmt::format("A full SM has about {} of loads on their way, and DRAM's peak takes about {}. "
                  "Let each thread load more before it uses any: 16 bytes at a time, or several "
                  "elements.{}",
                  in_units(bytes, "B"), in_units(needed, "B"),
                  has_nearly_enough_in_flight(kernel) ? " Expect a few percent at most." : "")};
}

std::optional<Advice> find_busy_l1(const Kernel& kernel, const Bounds& bounds) {
  const LineCosts& total = kernel.total;
  if (bounds.busiest().unit != Unit::L1) return {};
  const double half = l1_wavefronts(total) / 2;
  const double repeats = share(total.load_bytes, kernel.dram_bytes_read);
  if (total.global_wavefronts > half && repeats >= 4) {
    return Advice{
        "repeated-loads", kernel.line_with_most(&LineCosts::load_bytes),
        fmt::format("Warps load each byte {} times. Load it once for a block, into shared "
                    "memory, or use it several times from a register.",
                    amount(repeats))};
  }
  if (total.shared_wavefronts > half) {
    return Advice{
        "shared-traffic", kernel.line_with_most(&LineCosts::shared_wavefronts),
        fmt::format("There are {} passes through shared memory for {} floating-point "
                    "instructions, and an SM makes one in a cycle. Keep values in "
                    "registers, and use each several times.",
                    amount(total.shared_wavefronts), amount(floating_point_instructions(total)))};
  }
  const double passes = share(total.shared_atomic_wavefronts, total.shared_atomic_requests);
  if (total.shared_atomic_wavefronts <= half || passes < 2) return {};
  return Advice{
      "random-banks", kernel.line_with_most(&LineCosts::shared_atomic_wavefronts),
      fmt::format("A warp's atomic takes {} wavefronts, as its addresses fall unevenly on "
                  "the banks. With a copy of the array for each lane, it would take one.",
                  amount(passes))};
}

std::optional<Advice> find_overhead(const Kernel& kernel, const Bounds& bounds) {
  const LineCosts& total = kernel.total;
  const double useful = share(floating_point_instructions(total), total.instructions);
  if (bounds.busiest().unit != Unit::Issue || useful < 0.25 || useful > 0.85) return {};
  return Advice{"instruction-overhead", kernel.line_with_most(&LineCosts::integer_instructions),
                fmt::format("{} of the instructions are accesses, indices and tests, and take the "
                            "place of arithmetic. Use wider accesses, and move bounds checks out "
                            "of loops.",
                            percent(1 - useful))};
}

}  // namespace

std::vector<Advice> find_headroom(const Kernel& kernel, const Bounds& bounds) {
  std::vector<Advice> ideas;
  for (const auto find :
       {find_repeated_trip, find_few_bytes_in_flight, find_busy_l1, find_overhead}) {
    const std::optional<Advice> idea = find(kernel, bounds);
    if (idea && ideas.size() < kMostIdeas) ideas.push_back(*idea);
  }
  return ideas;
}

}  // namespace cudalabs::tool::profiling
