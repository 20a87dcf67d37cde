/// @file
/// The messages that CUDA, its tools and the frameworks print, sorted by what they show.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cudalabs::tool {

enum class Symptom : std::uint8_t {
  DamagedArchive,
  DriverMismatch,
  DriverNotRunning,
  DriverLibraryMissing,
  SmiMissing,
  NvccMissing,
  DriverInsufficient,  ///< Error 35, which an absent driver gives too.
  DriverTooOld,
  PtxTooNew,
  CompilerRejected,
  ArchitectureRejected,  ///< By nvcc, which says the same of one too old and one too new.
  NoCodeForGpu,
  GpuDropped,
  CudnnMismatch,
  LibraryMissing,
  CpuOnlyBuild,
  NoDevice,
  ProgramFault,
  DaemonDown,
  OtherFailure,
  ProgramPassed,
};

/// What one line, in lower case, shows.
std::optional<Symptom> symptom_in(std::string_view line);

}  // namespace cudalabs::tool
