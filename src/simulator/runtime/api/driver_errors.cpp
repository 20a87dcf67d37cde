// The names and descriptions of the Driver API's statuses.
#include "runtime/driver_call.h"
#include "runtime/error_text.h"

using namespace cudalabs::sim;

namespace {

constexpr ErrorText kDriverNames[] = {
#include "driver_error_names.inc"  // CMake lists them from the toolkit's cuda.h
};

// NVIDIA's wording, for those that the runtime has none for, or other words.
constexpr ErrorText kDriverDescriptions[] = {
    {CUDA_ERROR_FILE_NOT_FOUND, "file not found"},
};

}  // namespace

extern "C" {

CUresult cuGetErrorName(CUresult status, const char** result) {
  if (result == nullptr) return CUDA_ERROR_INVALID_VALUE;
  *result = text_for(kDriverNames, status, nullptr);
  return *result != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult status, const char** result) {
  if (const CUresult unknown = cuGetErrorName(status, result)) return unknown;
  *result =
      text_for(kDriverDescriptions, status, cudaGetErrorString(static_cast<cudaError_t>(status)));
  return CUDA_SUCCESS;
}

}  // extern "C"
