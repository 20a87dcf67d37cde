#include "grading/toolchain/gpu.h"

#include <dlfcn.h>

#include <array>

#include "grading/toolchain/compatibility.h"
#include "system/concat.h"

namespace cudalabs {
namespace {

// From cuda.h, which is not there before a toolkit is installed.
constexpr int kComputeCapabilityMajor = 75;
constexpr int kComputeCapabilityMinor = 76;
constexpr int kSymbolNotFound = 302;

/// Calls functions of the Driver API by name, until one fails.
struct DriverCalls {
  void* library = nullptr;
  int status = 0;

  template <typename... Parameters>
  void call(const char* name, Parameters... arguments) {
    if (status != 0) return;
    const auto function = reinterpret_cast<int (*)(Parameters...)>(dlsym(library, name));
    status = function == nullptr ? kSymbolNotFound : function(arguments...);
  }
};

}  // namespace

DriverReply ask_driver() {
  // It is never unloaded: the driver starts threads of its own.
  DriverCalls driver{.library = dlopen("libcuda.so.1", RTLD_LAZY)};
  if (driver.library == nullptr) return {};

  int version = 0;
  int device = 0;
  std::array<char, 256> name = {};
  Gpu gpu;
  driver.call("cuInit", 0U);
  driver.call("cuDriverGetVersion", &version);
  driver.call("cuDeviceGet", &device, 0);
  driver.call("cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), device);
  driver.call("cuDeviceGetAttribute", &gpu.capability.major, kComputeCapabilityMajor, device);
  driver.call("cuDeviceGetAttribute", &gpu.capability.minor, kComputeCapabilityMinor, device);
  if (driver.status != 0) return {.installed = true, .status = driver.status, .gpu = {}};

  gpu.name = name.data();
  gpu.driver_cuda = {version / 1000, version % 1000 / 10};
  return {.installed = true, .status = 0, .gpu = gpu};
}

std::optional<int> ask_device_attribute(int attribute) {
  DriverCalls driver{.library = dlopen("libcuda.so.1", RTLD_LAZY)};
  if (driver.library == nullptr) return std::nullopt;
  int device = 0;
  int value = 0;
  driver.call("cuInit", 0U);
  driver.call("cuDeviceGet", &device, 0);
  driver.call("cuDeviceGetAttribute", &value, attribute, device);
  return driver.status == 0 ? std::optional(value) : std::nullopt;
}

std::optional<std::string> why_unusable(const Gpu& gpu, Version toolkit) {
  // Within one major version, any driver runs any toolkit's machine code.
  if (gpu.driver_cuda.major < toolkit.major) {
    return concat("its driver supports CUDA ", to_string(gpu.driver_cuda),
                  ", and the toolkit is CUDA ", to_string(toolkit));
  }
  if (gpu.capability < oldest_capability(toolkit)) {
    return concat("its compute capability is ", to_string(gpu.capability), ", and CUDA ",
                  to_string(toolkit), " needs at least ", to_string(oldest_capability(toolkit)));
  }
  return std::nullopt;
}

}  // namespace cudalabs
