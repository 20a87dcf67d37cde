/// @file
/// Which GPUs a file's kernels are compiled for. An architecture is a compute capability as nvcc
/// writes it: 75 for 7.5.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "system/files.h"
#include "system/process.h"

namespace cudalabs {

inline constexpr int kTuring = 75;  ///< The oldest that CUDA 13 compiles for.
inline constexpr int kAmpere = 80;  ///< Brings bfloat16, TF32, cp.async and the warp reductions.
inline constexpr int kHopper = 90;  ///< The latest that the simulator runs.

struct DeviceCode {
  int architecture = kTuring;  ///< That of the PTX, which sets __CUDA_ARCH__.
  /// ptxas also runs for these. The simulator reads each kernel's registers and stack in the
  /// result.
  std::vector<int> machine_code = {kHopper};
  int latest = 0;  ///< A file that does not compile for `architecture` may have up to this one.
  bool is_simulated = true;
  bool was_asked_for = false;  ///< By -arch or the like.
  bool is_specific = false;    ///< As sm_90a is, which no other GPU runs.
};

/// nvcc's options for `code`.
Arguments gencode_options(const DeviceCode& code);

/// The nearest to `code` for which nvcc does not run ptxas. From Hopper on, it runs even for PTX.
DeviceCode without_ptxas(DeviceCode code);

/// "8.0" for 80.
std::string capability_text(int architecture);

// On Hopper, NVIDIA's headers copy with the tensor memory accelerator (TMA), which the simulator
// lacks. Code that has not asked for it does the same work when it is compiled for Ampere.

/// Chooses Ampere at once for a file that uses Thrust or CUB, which are slow to compile twice.
DeviceCode fitted_to_source(DeviceCode code, std::string_view source_text);

/// Whether `compiled`, which was made from `source_text`, should be made again for Ampere.
bool has_unwanted_tma(const DeviceCode& code, std::string_view source_text,
                      const fs::path& compiled);

/// Tells whoever asked for Hopper that they got Ampere, and why.
inline constexpr const char* kAmpereNote =
    "note: compiled for sm_80. For sm_90 NVIDIA's headers use TMA, which the simulator lacks.\n";

}  // namespace cudalabs
