/// @file
/// Lab 01: find out whether this computer can run CUDA programs, and if not, why.
#pragma once

/// A version of CUDA, such as 12.4.
struct Version {
  int major;
  int minor;
};

/// The two versions that have to agree.
struct Versions {
  Version driver;   ///< The newest CUDA that the installed driver knows; 0.0 if there is no driver.
  Version runtime;  ///< The CUDA that this program was built with.
};

/// Whether CUDA programs can run here, or else what stands in the way.
enum class Readiness {
  Unknown,       ///< Not worked out yet. A finished assess() never returns this.
  NoDriver,      ///< No NVIDIA driver is installed.
  DriverTooOld,  ///< The driver cannot run programs that use this runtime.
  NoDevice,      ///< The driver would do, but it sees no GPU.
  Ready,
};

/// Asks CUDA for both versions. This works even where there is no driver.
Versions read_versions();

/// The number of GPUs that CUDA can use; 0 if CUDA answers the question with an error.
int count_devices();

/// Decides from its arguments alone, without calling CUDA.
///
/// A driver runs programs built with its own major version of CUDA or an older one. The minor
/// versions do not matter. If several things are wrong, the answer is the first in Readiness.
Readiness assess(Versions versions, int device_count);

/// Given. Prints what the three functions above find and, if all is well, tries a kernel. The last
/// line is "Result = PASS", or "Result = FAIL" and the reason.
/// @return Whether the result was PASS.
bool check_environment();
