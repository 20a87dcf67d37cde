/// @file
/// Asks the NVIDIA driver about the GPU. No toolkit is needed for that.
#pragma once

#include <optional>
#include <string>

#include "system/version.h"

namespace cudalabs {

struct Gpu {
  std::string name;
  Version capability;
  Version driver_cuda;  ///< The newest CUDA that the driver knows: nvidia-smi's "CUDA Version".
};

/// What the driver answered.
struct DriverReply {
  bool installed = false;  ///< Whether libcuda.so.1 could be loaded.
  int status = 0;          ///< The first error that it gave, or 0.
  std::optional<Gpu> gpu;  ///< The device that a CUDA program would use.
};

DriverReply ask_driver();

/// One CUdevice_attribute of that device; nothing if the driver does not give it.
std::optional<int> ask_device_attribute(int attribute);

/// Why programs from a toolkit of this version cannot run on `gpu`; nothing if they can.
std::optional<std::string> why_unusable(const Gpu& gpu, Version toolkit);

}  // namespace cudalabs
