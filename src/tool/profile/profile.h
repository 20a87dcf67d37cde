/// @file
/// Runs a program on the simulator, and on a GPU if there is one, and judges each of its kernels.
#pragma once

#include <string>
#include <vector>

#include "profile/advice.h"
#include "program/builder.h"

namespace cudalabs::tool::profiling {

struct KernelProfile {
  Kernel kernel;
  Bounds bounds;
  std::vector<Advice> advice;    ///< The worst first.
  std::vector<Advice> headroom;  ///< Empty if there is advice.
};

struct Profile {
  std::string title;
  std::string machine;                 ///< As for --machine, or "gpu" for this computer's own.
  std::vector<KernelProfile> kernels;  ///< Never empty.
  int program_status = 0;
  std::string output;
  std::vector<std::string> notes;  ///< What the reader must know before trusting it.
};

struct ProfileRequest {
  Program program;
  TargetNeeds needs;  ///< With no machine, the profile is for the GPU if there is one.
  Arguments arguments = {};
  bool has_fixed_input = false;  ///< Then a long run is no reason to suggest a smaller one.
};

/// The program's output goes to standard error. @throws Error if no kernel runs.
Profile make_profile(const BuildTree& build, ProfileRequest request);

}  // namespace cudalabs::tool::profiling
