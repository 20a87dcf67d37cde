#include "grading/toolchain/target.h"

#include <algorithm>

#include "system/concat.h"
#include "system/error.h"
#include "system/text.h"

namespace cudalabs {
namespace {

constexpr int kDriverSeesNoDevice = 100;  // CUDA_ERROR_NO_DEVICE

int architecture_of(Version capability) { return capability.major * 10 + capability.minor; }

std::vector<int> architectures_known_to(const std::string& nvcc) {
  constexpr std::string_view kPrefix = "sm_";
  std::vector<int> known;
  for (const std::string& line : split(capture({{nvcc, "--list-gpu-code"}}).output, '\n')) {
    if (line.starts_with(kPrefix)) known.push_back(std::stoi(line.substr(kPrefix.size())));
  }
  return known;
}

int nearest_architecture(Version capability, const std::vector<int>& known) {
  int nearest = 0;
  for (const int architecture : known) {
    if (architecture > architecture_of(capability)) continue;
    nearest = std::max(nearest, architecture);
  }
  return nearest;
}

/// Like the driver, takes the latest that the device can run. If there is none, launches will fail.
AskedArchitecture best_for(int device, std::vector<AskedArchitecture> asked) {
  std::ranges::sort(asked, {}, &AskedArchitecture::number);
  AskedArchitecture best = asked.front();
  for (const AskedArchitecture& architecture : asked) {
    if (architecture.number <= device) best = architecture;
  }
  return best;
}

/// `target` starts out with its device's own architecture.
void honour(const std::vector<AskedArchitecture>& asked, Target& target) {
  if (asked.empty()) return;
  DeviceCode& code = target.code;
  const int device = code.architecture;
  const AskedArchitecture best = best_for(device, asked);
  if (best.number < std::min(kTuring, device)) {
    code.architecture = std::min(kTuring, device);
    target.note = concat("note: compiled for sm_", code.architecture, ", because sm_", best.number,
                         " is too old. CUDA 13 starts at sm_75.\n");
  } else if (target.simulator && best.number > kHopper) {
    target.note = concat("note: compiled for sm_", device, ", because the simulator cannot run sm_",
                         best.number, ". Its latest is sm_90.\n");
  } else {
    code.architecture = best.number;
    code.is_specific = best.is_specific;
    code.was_asked_for = true;
    if (best.number > device) code.machine_code = {best.number};
  }
}

Target gpu_target(const GpuChoice& choice, const TargetNeeds& needs) {
  const Gpu& gpu = *choice.gpu;
  DeviceCode code = {.architecture = nearest_architecture(gpu.capability, choice.architectures),
                     .machine_code = {machine_code_for(gpu.capability, choice.architectures)},
                     .is_simulated = false};
  std::erase(code.machine_code, 0);
  Target target = {false, code, "the " + gpu.name, gpu.name};
  honour(needs.asked, target);
  return target;
}

}  // namespace

GpuChoice choose_gpu(const Toolchain& toolchain) {
  const DriverReply driver = ask_driver();
  if (!driver.installed || driver.status == kDriverSeesNoDevice) return {{}, "no GPU found"};
  if (!driver.gpu) return {{}, "the driver shows no GPU: `scripts/lab doctor` can tell you why"};

  const Version toolkit = parse_version(toolchain.toolkit).value_or(Version{});
  if (const auto reason = why_unusable(*driver.gpu, toolkit)) {
    return {{}, concat("the ", driver.gpu->name, " cannot be used: ", *reason)};
  }
  return {driver.gpu, "", architectures_known_to(toolchain.nvcc)};
}

int machine_code_for(Version capability, const std::vector<int>& known) {
  // Machine code also runs on later GPUs of the same major version.
  const int nearest = nearest_architecture(capability, known);
  return nearest / 10 == capability.major ? nearest : 0;
}

std::optional<std::string> why_too_old(const Gpu& gpu, int architecture) {
  if (architecture <= std::max(kTuring, architecture_of(gpu.capability))) return std::nullopt;
  return concat("the ", gpu.name, " has compute capability ", to_string(gpu.capability),
                ", and this code needs ", capability_text(architecture));
}

int architecture_of_machine(std::string_view machine) {
  // The tool builds without the simulator, so a test keeps this in step with its profiles.
  if (machine == "t4" || machine == "two-gpus" || machine == "old-driver") return kTuring;
  if (machine == "a100") return kAmpere;
  if (machine == "rtx3060") return 86;
  if (machine == "orin") return 87;
  if (machine == "l4" || machine == "rtx4090") return 89;
  return kHopper;
}

Target simulator_target(const TargetNeeds& needs) {
  const int device = architecture_of_machine(needs.machine);
  Target target = {true, {.architecture = device, .machine_code = {device}}, "the simulator"};
  if (!needs.asked.empty()) {
    honour(needs.asked, target);
  } else if (needs.lab_architecture != 0) {
    target.code = {.architecture = needs.lab_architecture,
                   .machine_code = {std::max(device, needs.lab_architecture)},
                   .latest = device};
  }
  return target;
}

Target choose_target(const Toolchain& toolchain, TargetWish wish, const TargetNeeds& needs) {
  Target simulator = simulator_target(needs);
  if (wish == TargetWish::Simulator) return simulator;

  GpuChoice choice = choose_gpu(toolchain);
  if (choice.gpu) {
    const std::optional<std::string> too_old = why_too_old(*choice.gpu, needs.lab_architecture);
    if (!too_old) return gpu_target(choice, needs);
    choice.why_none = *too_old;
  }
  if (wish == TargetWish::Gpu) {
    throw Error(choice.why_none +
                    ".\nLeave out --gpu to run on the simulator. If there should be a GPU, "
                    "`scripts/lab doctor` says what is wrong.",
                kExitSkipped);
  }
  simulator.description += concat(" (", choice.why_none, ")");
  return simulator;
}

}  // namespace cudalabs
