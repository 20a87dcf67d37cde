/// @file
/// What a program is built to run on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grading/toolchain/device_code.h"
#include "grading/toolchain/gpu.h"
#include "grading/toolchain/toolchain.h"

namespace cudalabs {

/// The GPU that this toolchain's programs can use, or else a few words on why there is none.
struct GpuChoice {
  std::optional<Gpu> gpu;
  std::string why_none = {};
  std::vector<int> architectures = {};  ///< All that the toolkit knows, such as 75 for 7.5.
};

GpuChoice choose_gpu(const Toolchain& toolchain);

/// The architecture whose machine code runs on a GPU, among those `known` to the toolkit. It is 0
/// for a GPU that is newer than all of them, whose driver must compile PTX instead.
int machine_code_for(Version capability, const std::vector<int>& known);

/// Why `gpu` cannot run code for `architecture`; nothing if it can. Every GPU is given Turing's.
std::optional<std::string> why_too_old(const Gpu& gpu, int architecture);

/// The oldest architecture among the GPUs of one of the simulator's machines, such as "t4".
int architecture_of_machine(std::string_view machine);

/// An architecture from -arch or -gencode.
struct AskedArchitecture {
  int number = 0;
  bool is_specific = false;
};

/// What the choice of an architecture depends on, besides the GPU.
struct TargetNeeds {
  std::vector<AskedArchitecture> asked = {};
  int lab_architecture = 0;  ///< 0 for a program that is not a lab's.
  std::string machine = environment_variable("CUDALABS_MACHINE");
};

struct Target {
  bool simulator = true;
  DeviceCode code;
  std::string description;  ///< Completes "Running on ...".
  std::string gpu_name = {};
  std::string note = {};  ///< Says why, if the architecture is not one that was asked for.
};

enum class TargetWish : std::uint8_t { Any, Simulator, Gpu };

Target simulator_target(const TargetNeeds& needs);

/// The GPU if it is usable and not unwanted, else the simulator.
/// @throws Error with kExitSkipped if the wish is for a GPU that cannot be had.
Target choose_target(const Toolchain& toolchain, TargetWish wish, const TargetNeeds& needs = {});

}  // namespace cudalabs
