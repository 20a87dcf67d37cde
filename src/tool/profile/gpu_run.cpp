#include "profile/gpu_run.h"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <sstream>

#include "system/error.h"
#include "system/text.h"
#include "terminal/terminal.h"

namespace cudalabs::tool::profiling {
namespace {

struct TimedLaunch {
  double blocks = 0;
  double threads = 0;
  GpuMeasurement measurement;
};

/// Symbols of private kernels differ from one compilation to the next, and their signatures do not.
std::string signature_of(const std::string& symbol) {
  const std::size_t start = symbol.find("_Z");
  if (start == std::string::npos) return symbol;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str() + start, nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : symbol;
}

std::map<std::string, std::vector<TimedLaunch>> launches_by_signature(const std::string& log) {
  std::map<std::string, std::vector<TimedLaunch>> launches;
  std::istringstream fields(log);
  std::string symbol;
  TimedLaunch launch;
  GpuMeasurement& measured = launch.measurement;
  while (fields >> symbol >> launch.blocks >> launch.threads >> measured.registers >>
         measured.blocks_per_sm >> measured.seconds) {
    launches[signature_of(symbol)].push_back(launch);
  }
  return launches;
}

}  // namespace

std::string describe_gpu() {
  // The numbers are those of CUdevice_attribute.
  const std::pair<const char*, int> attributes[] = {{"major", 75},
                                                    {"minor", 76},
                                                    {"sm_count", 16},
                                                    {"clock_khz", 13},
                                                    {"memory_clock_khz", 36},
                                                    {"memory_bus_bits", 37},
                                                    {"l2_cache_bytes", 38},
                                                    {"shared_bytes_per_block_opt_in", 97},
                                                    {"shared_bytes_per_sm", 81},
                                                    {"max_threads_per_sm", 39},
                                                    {"max_blocks_per_sm", 106},
                                                    {"fp32_to_fp64_ratio", 87}};
  Json description = Json::object({{"name", ask_driver().gpu.value_or(Gpu()).name}});
  for (const auto& [name, attribute] : attributes) {
    const std::optional<int> value = ask_device_attribute(attribute);
    if (!value) {
      throw Error(
          fmt::format("the driver does not tell the GPU's {}. Name a GPU with --machine.", name));
    }
    description.set(name, *value);
  }
  return description.write();
}

void match_measurements(const std::string& log, std::vector<Kernel>& kernels) {
  std::map<std::string, std::vector<TimedLaunch>> timed = launches_by_signature(log);
  for (Kernel& kernel : kernels) {
    const std::vector<TimedLaunch>& launches = timed[signature_of(kernel.symbol)];
    if (launches.size() != kernel.launches) continue;
    std::vector<GpuMeasurement> alike;
    for (const std::size_t ordinal : kernel.heaviest_launches) {
      const TimedLaunch& launch = launches[ordinal];
      if (launch.blocks == kernel.blocks() && launch.threads == kernel.threads_per_block())
        alike.push_back(launch.measurement);
    }
    std::ranges::sort(alike, {}, &GpuMeasurement::seconds);
    // Of two, the first launch is the slower, and the less typical.
    if (!alike.empty()) kernel.measured = alike[(alike.size() - 1) / 2];
  }
}

std::string measure_on_gpu(const BuildTree& build, Program program, const Target& gpu,
                           const Arguments& arguments, std::vector<Kernel>& kernels) {
  program.sources.push_back(build.checkout().root / "src/tool/profile/timer/launch_timer.cpp");
  for (const char* function : kTimedFunctions) {
    program.link_flags.push_back(fmt::format("-Wl,--wrap={}", function));
  }
  const TemporaryFolder scratch;
  const fs::path log = scratch.path() / "times.txt";
  // A program that chooses its input by where it runs must choose as it did on the simulator.
  Process process = {{}, {{"CUDALABS_TIMES", log}, {"CUDALABS_SIMULATED", "1"}}};
  try {
    const auto drop_repeated_warnings = [](std::string_view) { return std::string(); };
    process.arguments = {build_program(build, program, gpu, nullptr, drop_repeated_warnings)};
  } catch (const Error& error) {
    return fmt::format("Nothing was measured on {}: {}", gpu.description, error.what());
  }
  append(process.arguments, arguments);

  StatusLine status;
  status.show(fmt::format("Timing {} on {}...", program.name, gpu.description));
  const Outcome outcome = capture(process);
  if (!outcome.succeeded()) {
    return fmt::format("Nothing was measured: on {} the program ended with status {}. {}",
                       gpu.description, outcome.status, trim(last_lines(outcome.output, 1)));
  }
  match_measurements(read_file(log).value_or(""), kernels);
  if (std::ranges::all_of(kernels, [](const Kernel& one) { return one.measured.has_value(); }))
    return "";
  return "Some kernels have no measured time. Only launches by <<<...>>> on the host are timed, "
         "outside graphs, and only if they are the same as on the simulator.";
}

}  // namespace cudalabs::tool::profiling
