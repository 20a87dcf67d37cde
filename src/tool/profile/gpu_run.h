/// @file
/// The part of a profile that needs a real GPU: its figures, and the kernels' times on it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "profile/kernel.h"
#include "program/builder.h"

namespace cudalabs::tool::profiling {

/// Those that timer/launch_timer.cpp wraps.
inline constexpr std::array kTimedFunctions = {"__cudaRegisterFunction", "__cudaGetKernel",
                                               "__cudaLaunchKernel", "cudaLaunchKernel",
                                               "cudaLaunchCooperativeKernel"};

/// The GPU as a value of CUDALABS_MACHINE, which makes the simulator pretend to be it.
std::string describe_gpu();

/// Builds the program with timer/launch_timer.cpp, runs it, and gives each kernel its measurement.
/// Returns a sentence on what went wrong, if anything did.
std::string measure_on_gpu(const BuildTree& build, Program program, const Target& gpu,
                           const Arguments& arguments, std::vector<Kernel>& kernels);

/// Gives each kernel the median time of its heaviest launches in the timer's log, provided that the
/// GPU has had the same launches as the simulator.
void match_measurements(const std::string& log, std::vector<Kernel>& kernels);

}  // namespace cudalabs::tool::profiling
