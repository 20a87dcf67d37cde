#include "doctor/diagnosis.h"

#include <algorithm>
#include <array>

#include "setup/compatibility.h"

namespace cudalabs::tool {
namespace {

/// Names the cause of a symptom, or nothing if the other evidence shows it to be harmless.
using Judge = std::optional<Cause> (*)(const Evidence&);

template <Cause cause>
std::optional<Cause> always(const Evidence& /*evidence*/) {
  return cause;
}

std::optional<Cause> judge_damaged_archive(const Evidence& evidence) {
  return evidence.mentions_cuda ? Cause::CorruptInstaller : Cause::Unknown;
}

std::optional<Cause> judge_missing_smi(const Evidence& evidence) {
  const bool driver_works = evidence.shows_driver() || evidence.shows(Symptom::ProgramPassed);
  if (driver_works || evidence.jetson) return std::nullopt;  // Older Jetsons have no nvidia-smi.
  return evidence.wsl ? Cause::Unknown : Cause::NoDriver;    // WSL keeps it off some PATHs.
}

std::optional<Cause> judge_missing_driver_library(const Evidence& evidence) {
  return evidence.shows_driver() ? Cause::LibraryNotFound : Cause::NoDriver;
}

std::optional<Cause> judge_insufficient_driver(const Evidence& evidence) {
  return evidence.shows_driver() ? Cause::DriverTooOld : Cause::Unknown;
}

std::optional<Cause> judge_missing_nvcc(const Evidence& evidence) {
  if (!evidence.toolkit_folder.empty() || evidence.toolkit) return Cause::ToolkitNotOnPath;
  return evidence.looked_for_toolkit ? Cause::NoToolkit : Cause::Unknown;
}

std::optional<Cause> judge_rejected_architecture(const Evidence& evidence) {
  if (!evidence.rejected) return Cause::Unknown;
  // Without a version, assume a toolkit of recent years: those have dropped only what is below 7.5.
  const Version oldest = oldest_capability(evidence.toolkit.value_or(Version{13, 0}));
  if (*evidence.rejected < oldest) return Cause::GpuTooOld;

  const std::optional<Version> first = first_toolkit_for(*evidence.rejected);
  const bool should_be_known = first && evidence.toolkit >= first;
  return should_be_known ? Cause::Unknown : Cause::GpuTooNew;
}

std::optional<Cause> judge_missing_code(const Evidence& evidence) {
  if (!evidence.capability) return Cause::Unknown;
  const Version capability = *evidence.capability;
  if (!evidence.compiled_for.empty()) {
    if (capability < std::ranges::min(evidence.compiled_for)) return Cause::GpuTooOld;
    if (capability > std::ranges::max(evidence.compiled_for)) return Cause::GpuTooNew;
  }
  if (evidence.toolkit) {
    if (capability < oldest_capability(*evidence.toolkit)) return Cause::GpuTooOld;
    if (first_toolkit_for(capability) > evidence.toolkit) return Cause::GpuTooNew;
  }
  // No current toolkit, and so no current program, serves these.
  return capability < oldest_capability({12, 0}) ? Cause::GpuTooOld : Cause::Unknown;
}

struct Rule {
  Symptom symptom;
  Judge judge;
};

/// From the bottom of the stack upwards, since a fault low down shows in every layer above it.
constexpr auto kRules = std::to_array<Rule>({
    {Symptom::DamagedArchive, judge_damaged_archive},
    {Symptom::DriverMismatch, always<Cause::DriverLibraryMismatch>},
    {Symptom::DriverNotRunning, always<Cause::NoDriver>},
    {Symptom::SmiMissing, judge_missing_smi},
    {Symptom::DriverLibraryMissing, judge_missing_driver_library},
    {Symptom::DriverTooOld, always<Cause::DriverTooOld>},
    {Symptom::DriverInsufficient, judge_insufficient_driver},
    {Symptom::NoDevice, always<Cause::NoDevice>},
    {Symptom::CompilerRejected, always<Cause::HostCompilerTooNew>},
    {Symptom::ArchitectureRejected, judge_rejected_architecture},
    {Symptom::PtxTooNew, always<Cause::PtxTooNew>},
    {Symptom::GpuDropped, always<Cause::GpuTooOld>},
    {Symptom::NoCodeForGpu, judge_missing_code},
    {Symptom::CudnnMismatch, always<Cause::CudnnMismatch>},
    {Symptom::LibraryMissing, always<Cause::LibraryNotFound>},
    {Symptom::CpuOnlyBuild, always<Cause::CpuOnlyFramework>},
    {Symptom::ProgramFault, always<Cause::CodeBug>},
    {Symptom::NvccMissing, judge_missing_nvcc},
    {Symptom::DaemonDown, always<Cause::Unknown>},
    {Symptom::OtherFailure, always<Cause::Unknown>},
});

bool driver_is_too_old(const Evidence& evidence) {
  const Version toolkit = *evidence.toolkit;
  if (evidence.driver_cuda) {
    // Minor versions have been compatible only since CUDA 11.
    if (toolkit.major < 11) return *evidence.driver_cuda < toolkit;
    return evidence.driver_cuda->major < toolkit.major;
  }
  const std::optional<Version> driver = parse_version(evidence.driver);
  return driver && driver->major < minimum_driver(toolkit);
}

/// What the version numbers prove, even if nothing has failed yet.
std::optional<Cause> judge_versions(const Evidence& evidence) {
  if (!evidence.toolkit || evidence.shows(Symptom::ProgramPassed)) return std::nullopt;
  // A newer driver would not help a GPU that is too old, so that comes first.
  if (evidence.capability && evidence.capability < oldest_capability(*evidence.toolkit)) {
    return Cause::GpuTooOld;
  }
  return driver_is_too_old(evidence) ? std::optional(Cause::DriverTooOld) : std::nullopt;
}

}  // namespace

Diagnosis diagnose(const Evidence& evidence) {
  std::optional<Diagnosis> unexplained;
  for (const Rule& rule : kRules) {
    if (!evidence.shows(rule.symptom)) continue;
    const std::optional<Cause> cause = rule.judge(evidence);
    if (!cause) continue;
    Diagnosis diagnosis = {*cause, evidence.symptoms.at(rule.symptom)};
    if (cause != Cause::Unknown) return diagnosis;
    if (!unexplained) unexplained = diagnosis;
  }

  if (const std::optional<Cause> cause = judge_versions(evidence)) return {*cause, ""};
  if (unexplained) return *unexplained;
  // The mere lack of an error proves nothing.
  const bool works = evidence.shows(Symptom::ProgramPassed) ||
                     (evidence.shows_driver() && (evidence.driver_cuda || !evidence.gpu.empty()));
  return {works ? Cause::Ok : Cause::Unknown, ""};
}

}  // namespace cudalabs::tool
