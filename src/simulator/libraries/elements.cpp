#include "libraries/elements.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "machine/instructions/narrow_floats.h"
#include "report/text.h"
#include "report/unsupported.h"

namespace cudalabs::sim {
namespace {

template <typename Stored>
Stored stored_at(const void* element) {
  Stored value;
  std::memcpy(&value, element, sizeof value);
  return value;
}

template <typename Stored>
Stored converted(Number value) {
  if constexpr (std::is_integral_v<Stored>) {
    using Limits = std::numeric_limits<Stored>;
    const double whole = std::nearbyint(value.real());
    if (whole >= static_cast<double>(Limits::max())) return Limits::max();
    return whole > static_cast<double>(Limits::min()) ? static_cast<Stored>(whole) : Limits::min();
  } else if constexpr (std::is_same_v<Stored, float>) {
    // A GPU's arithmetic makes one NaN, and so never passes on the filler of unwritten memory.
    constexpr std::uint32_t kNan = 0x7FFFFFFF;
    return std::isnan(value.real()) ? from_bits<float>(kNan) : static_cast<float>(value.real());
  } else if constexpr (std::is_same_v<Stored, double>) {
    return value.real();
  } else {
    return Stored(value);
  }
}

template <typename Stored>
constexpr ElementType host_type(cudaDataType code, const char* noun) {
  const auto read = [](const void* element) -> Number {
    if constexpr (std::is_arithmetic_v<Stored>) {
      return static_cast<double>(stored_at<Stored>(element));
    } else {
      return stored_at<Stored>(element);
    }
  };
  const auto write = [](void* element, Number value) {
    const auto stored = converted<Stored>(value);
    std::memcpy(element, &stored, sizeof stored);
  };
  return {code, sizeof(Stored), noun, !std::is_arithmetic_v<Stored>, read, write};
}

template <typename Format>
constexpr ElementType narrow_type(cudaDataType code, const char* noun) {
  const auto read = [](const void* element) -> Number {
    return Format::widen(stored_at<std::uint16_t>(element));
  };
  const auto write = [](void* element, Number value) {
    const auto bits = static_cast<std::uint16_t>(Format::narrow(static_cast<float>(value.real())));
    std::memcpy(element, &bits, sizeof bits);
  };
  return {code, sizeof(std::uint16_t), noun, false, read, write};
}

constexpr std::array kElementTypes = {
    host_type<float>(CUDA_R_32F, "float"),
    host_type<double>(CUDA_R_64F, "double"),
    host_type<std::complex<float>>(CUDA_C_32F, "complex float"),
    host_type<std::complex<double>>(CUDA_C_64F, "complex double"),
    narrow_type<Half>(CUDA_R_16F, "half-precision number"),
    narrow_type<Bfloat>(CUDA_R_16BF, "bfloat16 number"),
    host_type<std::int8_t>(CUDA_R_8I, "byte"),
    host_type<std::int32_t>(CUDA_R_32I, "int"),
    host_type<std::uint32_t>(CUDA_R_32U, "unsigned int"),
    host_type<std::int64_t>(CUDA_R_64I, "64-bit integer"),
};

}  // namespace

const ElementType& element_type(cudaDataType code) {
  const auto found = std::ranges::find(kElementTypes, code, &ElementType::code);
  if (found != kElementTypes.end()) return *found;
  throw Unsupported(text("the cudaDataType ", static_cast<int>(code), " in a library's call"));
}

cudaDataType real_type_of(cudaDataType code) {
  if (code == CUDA_C_32F) return CUDA_R_32F;
  return code == CUDA_C_64F ? CUDA_R_64F : code;
}

double rounded_to_half(double value) {
  return Half::widen(Half::narrow(static_cast<float>(value)));
}

double rounded_to_bfloat(double value) {
  return Bfloat::widen(Bfloat::narrow(static_cast<float>(value)));
}

double rounded_to_tf32(double value) { return from_bits<float>(to_narrow(value, Type::TF32)); }

}  // namespace cudalabs::sim
