#include "profile/summary.h"

#include <fmt/format.h>

#include <sstream>

#include "course/encoding_name.h"
#include "grading/compile/source_text.h"
#include "profile/quantities.h"
#include "system/text.h"
#include "terminal/terminal.h"

namespace cudalabs::tool::profiling {
namespace {

constexpr std::size_t kColumns = 100;
constexpr std::size_t kUnitsShown = 3;
// The events around a launch add a few microseconds of their own.
constexpr double kShortLaunch = 30e-6;

std::string resources_of(const Kernel& kernel) {
  const std::string registers = kernel.registers == 0
                                    ? "registers unknown (no machine code)"
                                    : fmt::format("{} registers per thread", kernel.registers);
  std::string local = kernel.spill_store_bytes == 0
                          ? "no spills"
                          : fmt::format("{} B of spill stores", kernel.spill_store_bytes);
  if (kernel.stack_bytes != 0) local += fmt::format(", {} B of stack", kernel.stack_bytes);
  return fmt::format("{}, {}, {} B of shared memory per block", registers, local,
                     kernel.static_shared_bytes + kernel.dynamic_shared_bytes);
}

std::string occupancy_of(const Kernel& kernel) {
  return fmt::format("{} theoretical: {} per SM, limited by {}; {} waves",
                     percent(kernel.occupancy()), counted(kernel.blocks_per_sm, "block", "blocks"),
                     kernel.tightest_limit().name,
                     amount(share(kernel.blocks(), kernel.blocks_per_sm * kernel.device.sms)));
}

std::string memory_of(const Kernel& kernel) {
  const LineCosts& total = kernel.total;
  const double asked = (total.load_sectors + total.store_sectors) * kSectorBytes;
  std::string text = fmt::format("{} must move; loads and stores ask for {}",
                                 in_units(kernel.dram_bytes(), "B"), in_units(asked, "B"));
  const double used = share(total.load_bytes + total.store_bytes, asked);
  if (asked > 0 && used < 0.9)
    text += fmt::format(" in sectors, and use {} of that", percent(used));
  if (total.atomic_updates > 0) text += fmt::format("; {} atomics", amount(total.atomic_updates));
  return text;
}

std::string operations_of(const LineCosts& total) {
  std::vector<std::string> parts;
  const std::pair<const char*, double> kinds[] = {{"FP32", total.fp32_flops},
                                                  {"FP64", total.fp64_flops},
                                                  {"FP16", total.fp16_flops},
                                                  {"tensor", total.tensor_flops}};
  for (const auto& [kind, flops] : kinds) {
    if (flops > 0) parts.push_back(fmt::format("{} {}", in_units(flops, "FLOP"), kind));
  }
  parts.push_back(fmt::format(
      "{} warp instructions ({} floating-point, {} integer)", amount(total.instructions),
      percent(share(floating_point_instructions(total), total.instructions)),
      percent(share(total.integer_instructions, total.instructions))));
  return join(parts, "; ");
}

std::string roofline_text(const Kernel& kernel, const Roofline& roofline) {
  if (roofline.flops == 0) return "no floating-point arithmetic";
  if (kernel.dram_bytes() == 0) return "no global memory, so under the flat part of the roof";
  return fmt::format("{} FLOP/byte, {} of the {} ridge at {}", amount(roofline.intensity),
                     roofline.intensity < roofline.ridge ? "left" : "right", roofline.precision,
                     amount(roofline.ridge));
}

std::string bound_of(const Bounds& bounds) {
  std::vector<std::string> others;
  for (std::size_t i = 1; i < std::min(bounds.units.size(), kUnitsShown); ++i) {
    const UnitTime& time = bounds.units[i];
    others.push_back(fmt::format("{} {}", time.name, percent(time.seconds / bounds.seconds)));
  }
  return fmt::format("{}: {}{}", bounds.busiest().is_memory() ? "memory" : "compute",
                     bounds.busiest().name,
                     others.empty() ? "" : " (then " + join(others, ", ") + ")");
}

std::string lower_bound_of(const Bounds& bounds) {
  if (bounds.cached_seconds == bounds.seconds) return "at least " + duration(bounds.seconds);
  return fmt::format("at least {} with the L2 cache's help, and {} without",
                     duration(bounds.cached_seconds), duration(bounds.seconds));
}

std::string measurement_of(const Kernel& kernel, const Roofline& roofline, double seconds) {
  const double bandwidth = share(kernel.dram_bytes(), seconds);
  std::string text = fmt::format("{}: {}, {} of peak DRAM bandwidth", duration(seconds),
                                 in_units(bandwidth, "B/s"),
                                 percent(bandwidth / kernel.device.dram_bytes_per_second));
  if (roofline.flops > 0) {
    const double rate = share(roofline.flops, seconds);
    text += fmt::format("; {}, {} of the {} peak", in_units(rate, "FLOP/s"),
                        percent(rate / roofline.peak_flops_per_second), roofline.precision);
  }
  if (bandwidth > kernel.device.dram_bytes_per_second) {
    return text + ". That is more than DRAM can do, so the L2 cache has held some of the data.";
  }
  if (seconds < kShortLaunch) text += ". Much of so short a time is the launch itself.";
  return text;
}

/// Breaks `text` between words. Lines after the first are indented as far as `start` reaches.
void print_wrapped(const std::string& start, const std::string& text) {
  std::istringstream words(without_control_characters(text));
  std::string line;
  std::string margin = start;
  for (std::string word; words >> word;) {
    if (!line.empty() && start.size() + line.size() + 1 + word.size() > kColumns) {
      print_line(std::exchange(margin, std::string(start.size(), ' ')) + std::exchange(line, ""));
    }
    line += line.empty() ? word : " " + word;
  }
  print_line(margin + line);
}

/// The arguments of a library's template can fill a screen.
std::string heading_of(const Kernel& kernel) {
  const std::string& name = kernel.name;
  return without_control_characters(kernel.is_from_library ? name.substr(0, name.find('<')) : name);
}

std::string source_at(const Place& place) {
  if (!fs::is_regular_file(place.file)) return "";
  const std::vector<std::string> lines = split(read_source(place.file, detect_encoding), '\n');
  return place.line >= 1 && place.line <= std::ssize(lines) ? trim(lines[place.line - 1]) : "";
}

void print_advice(const Advice& advice) {
  print_line(fmt::format("  {}:{}: {}", without_control_characters(display_path(advice.place.file)),
                         advice.place.line, styled(advice.kind, Style::Yellow)));
  const std::string source = without_control_characters(source_at(advice.place));
  if (!source.empty()) print_line("    | " + source);
  print_wrapped("    ", advice.message);
}

}  // namespace

std::string describe_launch(const Kernel& kernel) {
  const auto count = [](double number) { return static_cast<std::size_t>(number); };
  std::string text = fmt::format("{} of {}", counted(count(kernel.blocks()), "block", "blocks"),
                                 counted(count(kernel.threads_per_block()), "thread", "threads"));
  if (kernel.launches > 1) text += fmt::format(", the heaviest of {} launches", kernel.launches);
  return text;
}

std::string describe_machine(const Profile& profile) {
  const Device& device = profile.kernels.front().kernel.device;
  return fmt::format(
      "{}: {} SMs, {}, {} in FP32. Lower bounds are worked out from the simulator's "
      "counts; they are not measured.",
      device.name, device.sms, in_units(device.dram_bytes_per_second, "B/s"),
      in_units(2 * device.fp32_lanes * device.sm_cycles_per_second(), "FLOP/s"));
}

std::vector<SummaryRow> summarise(const KernelProfile& profile) {
  const Kernel& kernel = profile.kernel;
  const Bounds& bounds = profile.bounds;
  std::vector<SummaryRow> rows = {{"Resources", resources_of(kernel)},
                                  {"Occupancy", occupancy_of(kernel)},
                                  {"Memory", memory_of(kernel)},
                                  {"Operations", operations_of(kernel.total)},
                                  {"Roofline", roofline_text(kernel, bounds.roofline)},
                                  {"Bound by", bound_of(bounds)},
                                  {"Lower bound", lower_bound_of(bounds)}};
  if (kernel.measured) {
    rows.push_back({"Measured", measurement_of(kernel, bounds.roofline, kernel.measured->seconds)});
  }
  return rows;
}

std::string describe_health(const Kernel& kernel) {
  if (kernel.is_from_library) return "No advice: this kernel is a library's.";
  if (kernel.blocks() >= kernel.device.sms)
    return "No advice: it has none of the usual kinds of waste.";
  return "No advice: it has none of the usual kinds of waste. The launch is too small to fill the "
         "GPU.";
}

void print_profile(const Profile& profile) {
  print_wrapped("", describe_machine(profile));
  for (const KernelProfile& one : profile.kernels) {
    print_line();
    print_line(fmt::format("{}: {}", styled(heading_of(one.kernel), Style::Bold),
                           describe_launch(one.kernel)));
    for (const SummaryRow& row : summarise(one)) {
      print_wrapped(fmt::format("  {:<13}", row.label), row.text);
    }
    if (one.advice.empty()) print_line("  " + styled(describe_health(one.kernel), Style::Green));
    for (const Advice& advice : one.advice) {
      print_advice(advice);
    }
    for (const Advice& idea : one.headroom) {
      print_wrapped("  Headroom     ", short_name(idea.place) + ": " + idea.message);
    }
  }
  for (const std::string& note : profile.notes) {
    print_line();
    print_wrapped("", note);
  }
}

}  // namespace cudalabs::tool::profiling
