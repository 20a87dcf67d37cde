/// @file
/// What a configured build folder offers: the compilers, and the parts that all labs share.
#pragma once

#include <string>
#include <vector>

#include "grading/course/checkout.h"
#include "system/process.h"

namespace cudalabs {

/// CMake writes this down from cmake/toolchain.txt.in.
struct Toolchain {
  std::string cmake;
  std::string nvcc;
  std::string host_compiler;  ///< The one that nvcc must be told to call, if its default won't do.
  std::string cxx;            ///< Compiles the graders, and links.
  Arguments cxx_flags;
  Arguments warning_flags;  ///< For the course's own C++.
  Arguments link_flags;

  std::string toolkit;  ///< Its whole version, such as "13.0.88".
  fs::path toolkit_headers;
  fs::path toolkit_libraries;

  fs::path simulator;
  fs::path simulated_libraries;  ///< cuBLAS and its kin. It is built when it is first needed.
  fs::path debugger;             ///< The library that records for `debug`. Likewise.
  std::vector<fs::path> grader_headers;
  std::vector<fs::path> googletest_headers;
  Arguments grader_on_simulator;  ///< Objects and libraries, the runtime apart.
  Arguments grader_on_gpu;

  fs::path cache;         ///< Holds compiled objects.
  fs::path trial_kernel;  ///< A file that any working toolchain compiles.
};

/// @throws Error if the checkout's build folder is not configured.
Toolchain read_toolchain(const Checkout& checkout);

/// The lock that whoever builds or configures in the checkout's build folder must hold.
fs::path build_lock(const Checkout& checkout);

/// Brings one of CMake's targets up to date, and returns the toolchain as it then is.
/// @throws Error, with the end of the log, if the build fails.
Toolchain build_target(const Checkout& checkout, const std::string& target,
                       const LineHandler& on_line);

/// Makes `cmake --build` use every core, unless the user has chosen a number.
Environment parallel_build_environment();

}  // namespace cudalabs
