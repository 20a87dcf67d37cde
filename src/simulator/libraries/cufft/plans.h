// What a plan of cuFFT's holds.
#pragma once

#include <array>

#include "libraries/handles.h"

namespace cudalabs::sim {

inline constexpr StatusCodes kFftCodes = {
    .no_device = 5, .bad_handle = 1, .invalid_value = 4, .execution_failed = 6};

struct FftType {
  int code;  // a cufftType
  const char* name;
  cudaDataType input;
  cudaDataType output;
};

inline constexpr FftType kR2C = {0x2a, "R2C", CUDA_R_32F, CUDA_C_32F};
inline constexpr FftType kC2R = {0x2c, "C2R", CUDA_C_32F, CUDA_R_32F};
inline constexpr FftType kC2C = {0x29, "C2C", CUDA_C_32F, CUDA_C_32F};
inline constexpr FftType kD2Z = {0x6a, "D2Z", CUDA_R_64F, CUDA_C_64F};
inline constexpr FftType kZ2D = {0x6c, "Z2D", CUDA_C_64F, CUDA_R_64F};
inline constexpr FftType kZ2Z = {0x69, "Z2Z", CUDA_C_64F, CUDA_C_64F};

// Slices, rows, and elements in a row. A transform of lower rank has 1 for the first.
using FftShape = std::array<Index, 3>;

// Where the input or the output of a transform lies, in its own elements.
struct FftLayout {
  FftShape stored;  // with any padding
  Index stride = 1;
  Index distance = 0;  // from one transform of a batch to the next
};

struct FftPlan {
  const FftType* type = nullptr;  // null until the plan is made
  FftShape shape{};
  Index batch = 1;
  // Only from cufftPlanMany.
  std::optional<FftLayout> input;
  std::optional<FftLayout> output;
  cudaStream_t stream = nullptr;
};

inline FftPlan& find_plan(const Call& call, int plan) {
  return Handles<FftPlan>::find(call, plan, "the plan");
}

}  // namespace cudalabs::sim
