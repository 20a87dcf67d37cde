#include "doctor/symptom.h"

#include <algorithm>
#include <vector>

#include "system/text.h"

namespace cudalabs::tool {
namespace {

using Phrases = std::vector<std::string_view>;

/// A line shows the symptom if it has one of `any` and, if there are some, one of `along_with`.
struct Sign {
  Symptom symptom;
  Phrases any;
  Phrases along_with = {};
};

/// How bash, zsh, cmd and PowerShell report a missing program, in English and Chinese.
const Phrases kNotFound = {
    "not found",      "no such file", "is not recognized", "which: no",    "not installed",
    "未找到",         "找不到",       "没有那个文件",      "沒有此一檔案", "不是内部或外部",
    "不是內部或外部", "无法将",       "無法辨識"};

const Phrases kCannotLoad = {"cannot open shared object",
                             "could not load",
                             "could not locate",
                             "not found",
                             "is missing",
                             "cannot find",
                             "error loading",
                             "unable to load",
                             "couldn't find",
                             "无法打开共享",
                             "找不到"};

/// The first that matches wins, so the particular comes before the general.
const std::vector<Sign> kSigns = {
    {Symptom::DamagedArchive,
     {"invalid compressed data", "not in gzip format", "gzip: stdin: unexpected end",
      "error in md5 checksum", "error in check sums", "error in checksums",
      "compressed data is corrupt", "unexpected eof in archive", "unexpected archive size"}},
    {Symptom::DamagedArchive, {"7-zip"}, {"data error", "crc error", "crc failed"}},
    {Symptom::DriverMismatch,
     {"driver/library version mismatch", "unsupported display driver", "nvrm: api mismatch",
      "forward compatibility was attempted", "does not match dso version", "systemdrivermismatch",
      "system_driver_mismatch", "compatnotsupportedondevice", "compat_not_supported_on_device"}},
    {Symptom::DriverNotRunning,
     {"communicate with the nvidia driver", "nvidia-smi has failed", "found no nvidia driver",
      "driver not loaded", "module nvidia not found", "could not insert 'nvidia",
      "kernel driver does not appear to be running"}},
    {Symptom::DriverLibraryMissing, {"libcuda.so", "nvcuda.dll", "libnvidia-ml.so"}, kCannotLoad},
    {Symptom::LibraryMissing, {"driver is a stub library", "stublibrary", "stub_library"}},
    {Symptom::LibraryMissing,
     {"libcudart",   "libcublas",   "libcudnn",    "libcufft",     "libcurand", "libcusolver",
      "libcusparse", "libcupti",    "libnvrtc",    "libnvjitlink", "libnccl",   "libnpp",
      "cudart64_",   "cublas64_",   "cublaslt64_", "cudnn64_",     "cudnn_",    "cufft64_",
      "curand64_",   "cusolver64_", "cusparse64_", "nvrtc64_",     " -lcuda",   " -lcublas",
      " -lcudnn",    " -lcufft",    " -lcurand"},
     kCannotLoad},
    {Symptom::SmiMissing, {"nvidia-smi"}, kNotFound},
    {Symptom::NvccMissing,
     {"nvcc:", "nvcc'", "nvcc\"", ": nvcc", "no nvcc", "nvcc not", "nvcc was", "nvcc 命令"},
     kNotFound},
    {Symptom::NvccMissing, {"no cmake_cuda_compiler could be found", "failed to find nvcc"}},
    {Symptom::DriverInsufficient,
     {"driver version is insufficient", "cudaerrorinsufficientdriver", "insufficient_driver"}},
    {Symptom::DriverTooOld,
     {"driver on your system is too old", "unsatisfied condition: cuda>=",
      "callrequiresnewerdriver", "not supported in the installed cuda driver"}},
    {Symptom::PtxTooNew,
     {"with an unsupported toolchain", "unsupportedptxversion", "unsupported_ptx_version",
      "unsupported .version"}},
    {Symptom::CompilerRejected,
     {"unsupported gnu version", "unsupported clang version", "error stl1002",
      "unsupported microsoft visual studio version", "is greater than the maximum required"}},
    {Symptom::ArchitectureRejected,
     {"unsupported gpu architecture", "is not defined for option 'gpu-"}},
    {Symptom::GpuDropped, {"no longer supports this gpu", "minimum required cuda capability"}},
    {Symptom::NoCodeForGpu,
     {"no kernel image is available", "nokernelimagefordevice", "no_binary_for_gpu",
      "is not compatible with the current pytorch", "invalid device function"}},
    {Symptom::CudnnMismatch,
     {"cudnn"},
     {"but source was compiled with", "version incompatibility", "version mismatch",
      "version_mismatch"}},
    {Symptom::CpuOnlyBuild,
     {"not compiled with cuda", "cuda used to build pytorch: none", "not built with cuda",
      "cuda-enabled jaxlib is not installed", "torch.version.cuda: none", "cpuonly"}},
    {Symptom::CpuOnlyBuild, {"+cpu"}, {"0+cpu", "1+cpu", "2+cpu", "torch"}},
    {Symptom::NoDevice,
     {"no cuda-capable device", "no devices were found", "cudaerrornodevice", "error_no_device",
      "no cuda gpus are available", "has fallen off the bus"}},
    {Symptom::ProgramFault,
     {"invalid __global__", "invalid __shared__", "invalid __local__", "uninitialized __global__",
      "race reported between", "barrier error detected", "illegal memory access", "illegaladdress",
      "illegal_address", "misaligned address", "device-side assert triggered",
      "invalid configuration argument", "too many resources requested", "invalid device pointer",
      "unspecified launch failure", "cuda out of memory", "cudaerrorinvalidvalue"}},
    {Symptom::ProgramFault, {"invalid argument", "out of memory"}, {"cuda", "gpuassert"}},
    {Symptom::ProgramFault, {"): error", ": error:"}, {".cu(", ".cu:", ".cuh("}},
    {Symptom::DaemonDown, {"system not yet initialized", "systemnotready", "system_not_ready"}},
    {Symptom::OtherFailure,
     {"cuda error", "cuda_error", "cudaerror", "unknown error", "traceback (most", "result = fail",
      "segmentation fault", "段错误", "fatal error", "nvcc fatal", "failed to initialize",
      "extraction failed", "undefined reference", "cudnn_status_", "cublas_status_",
      "unable to determine the device handle", "error while loading", "] error "}},
    {Symptom::ProgramPassed, {"result = pass", "test passed"}},
};

bool has_any(std::string_view line, const Phrases& phrases) {
  return std::ranges::any_of(phrases, [&](auto phrase) { return contains(line, phrase); });
}

}  // namespace

std::optional<Symptom> symptom_in(std::string_view line) {
  for (const Sign& sign : kSigns) {
    if (has_any(line, sign.any) && (sign.along_with.empty() || has_any(line, sign.along_with))) {
      return sign.symptom;
    }
  }
  return std::nullopt;
}

}  // namespace cudalabs::tool
