#include "profile/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "course/encoding_name.h"
#include "grading/compile/source_text.h"
#include "profile/gpu_run.h"
#include "profile/spills.h"
#include "system/error.h"
#include "system/text.h"
#include "terminal/terminal.h"

namespace cudalabs::tool::profiling {
namespace {

constexpr auto kMachines = std::to_array<const char*>(
    {"h100", "h200", "a100", "t4", "l4", "rtx3060", "rtx4090", "orin", "two-gpus"});
constexpr std::size_t kMostAdvice = 6;

void require_known_machine(const std::string& machine) {
  const std::vector<std::string> names(kMachines.begin(), kMachines.end());
  if (std::ranges::count(names, machine) != 0) return;
  throw Error(fmt::format("there is no machine `{}` to profile for. These are known: {}.", machine,
                          join(names, ", ")));
}

/// The simulator's PTX, beside the machine code that the GPU would get.
Target simulator_target_like(const Target& gpu) {
  Target target = {true, gpu.code, "the simulator"};
  target.code.is_simulated = true;
  target.code.architecture = std::min(gpu.code.architecture, kHopper);
  return target;
}

std::set<std::string> kinds_of_error(const fs::path& report) {
  std::set<std::string> kinds;
  const Json content = read_json(report);
  for (const Json& finding : content["findings"].items()) {
    if (finding["severity"].string() == "error") kinds.insert(finding["kind"].string());
  }
  return kinds;
}

/// Fills in the profile's status, output and notes, and returns the kernels that ran.
std::vector<Kernel> simulate(const BuildTree& build, const ProfileRequest& request,
                             const Target& target, const std::string& machine, Profile& profile) {
  Spills spills;
  Process process = {{build_noting_spills(build, request.program, target, spills)},
                     encoding_settings(request.program.sources, detect_encoding)};
  append(process.arguments, request.arguments);
  const TemporaryFolder scratch;
  const fs::path log = scratch.path() / "profile.jsonl";
  const fs::path report = scratch.path() / "report.json";
  process.environment.insert(
      {{"CUDALABS_PROFILE", log}, {"CUDALABS_REPORT", report}, {"CUDALABS_MACHINE", machine}});
  if (request.has_fixed_input) process.environment["CUDALABS_QUIET"] = "1";
  const Outcome outcome = capture(process, tell);
  profile.program_status = outcome.status;
  profile.output = outcome.output;
  const auto errors = outcome.succeeded() ? std::set<std::string>() : kinds_of_error(report);
  const bool only_leaks = errors.size() == 1 && errors.contains("leak");
  if (!outcome.succeeded() && !only_leaks) {
    profile.notes.push_back(fmt::format(
        "The program ended with status {}. Mend that first: a wrong program's counts may mislead.",
        outcome.status));
  }

  std::vector<Kernel> kernels = read_kernels(read_file(log).value_or(""));
  if (kernels.empty()) {
    throw Error(
        fmt::format("{} ran no kernel{}", request.program.name,
                    outcome.succeeded() ? ", so there is nothing to profile. Is its launch written "
                                          "yet? Calls of libraries such as cuBLAS do not count."
                                        : " before it failed."),
        errors.contains("unsupported") ? kExitProblem : kExitFailed);
  }
  for (Kernel& kernel : kernels) {
    kernel.spill_store_bytes = spills[kernel.symbol].store_bytes;
    kernel.spill_load_bytes = spills[kernel.symbol].load_bytes;
  }
  return kernels;
}

KernelProfile judge(const Kernel& kernel, double heaviest_instructions) {
  KernelProfile profile = {kernel, Bounds(kernel), {}, {}};
  if (kernel.is_from_library) return profile;  // Its lines are not the user's to change.

  std::vector<Advice>& advice = profile.advice;
  advice = advise_on_lines(kernel, profile.bounds);
  std::ranges::copy(advise_on_launch(kernel, profile.bounds, heaviest_instructions),
                    std::back_inserter(advice));
  std::ranges::stable_sort(advice, std::greater{}, &Advice::weight);
  advice.resize(std::min(advice.size(), kMostAdvice));
  if (advice.empty() && kernel.blocks() >= kernel.device.sms / 2)
    profile.headroom = find_headroom(kernel, profile.bounds);
  return profile;
}

}  // namespace

Profile make_profile(const BuildTree& build, ProfileRequest request) {
  TargetNeeds& needs = request.needs;
  const bool may_use_gpu = needs.machine.empty();
  if (!may_use_gpu) require_known_machine(needs.machine);
  // Grading compiles a lab for its oldest GPU. A profile needs the code that this one would get.
  if (needs.lab_architecture <= architecture_of_machine(needs.machine)) needs.lab_architecture = 0;
  const Target real = choose_target(build.toolchain(),
                                    may_use_gpu ? TargetWish::Any : TargetWish::Simulator, needs);

  Profile profile;
  profile.title = display_path(request.program.sources.front());
  profile.machine = !may_use_gpu ? needs.machine : real.simulator ? kMachines.front() : "gpu";
  std::vector<Kernel> kernels =
      real.simulator
          ? simulate(build, request, real, profile.machine, profile)
          : simulate(build, request, simulator_target_like(real), describe_gpu(), profile);

  // A program that has failed here might never end on a GPU.
  if (!real.simulator && profile.notes.empty()) {
    const std::string problem =
        measure_on_gpu(build, request.program, real, request.arguments, kernels);
    if (!problem.empty()) profile.notes.push_back(problem);
  }

  double heaviest_instructions = 0;
  for (const Kernel& kernel : kernels) {
    heaviest_instructions = std::max(heaviest_instructions, kernel.total.instructions);
  }
  for (const Kernel& kernel : kernels) {
    profile.kernels.push_back(judge(kernel, heaviest_instructions));
  }
  return profile;
}

}  // namespace cudalabs::tool::profiling
