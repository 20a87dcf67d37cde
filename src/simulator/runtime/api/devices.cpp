// Choosing, waiting for and resetting devices, and the versions of driver and runtime.
#include <bit>
#include <cstdio>

#include "runtime/runtime.h"

using namespace cudalabs::sim;

namespace {

bool are_device_flags(unsigned flags) {
  return (flags & ~cudaDeviceMask) == 0 && std::popcount(flags & cudaDeviceScheduleMask) <= 1;
}

}  // namespace

extern "C" {

cudaError_t cudaDriverGetVersion(int* result) {
  return api_call(__func__, Needs::Nothing,
                  [&](Runtime& runtime) { return give(result, runtime.machine.driver_version); });
}

cudaError_t cudaRuntimeGetVersion(int* result) {
  return api_call(__func__, Needs::Nothing,
                  [&](Runtime& runtime) { return give(result, runtime.machine.runtime_version); });
}

cudaError_t cudaGetDeviceCount(int* result) {
  return api_call(__func__, Needs::Device,
                  [&](Runtime& runtime) { return give(result, runtime.devices.size()); });
}

cudaError_t cudaGetDevice(int* result) {
  return api_call(__func__, Needs::Device,
                  [&](Runtime& runtime) { return give(result, runtime.thread().device); });
}

cudaError_t cudaSetDevice(int device) {
  return api_call(__func__, Needs::Device, [&](Runtime& runtime) {
    if (!runtime.is_device(device)) return cudaErrorInvalidDevice;
    runtime.use_primary_context(device);
    return cudaSuccess;
  });
}

cudaError_t cudaChooseDevice(int* result, const cudaDeviceProp* wanted) {
  return api_call(__func__, Needs::Device, [&](Runtime& runtime) {
    if (wanted == nullptr) return cudaErrorInvalidValue;
    const std::vector<DeviceProfile>& devices = runtime.machine.devices;
    const auto found = std::ranges::find_if(devices, [&](const DeviceProfile& device) {
      return std::pair(device.major, device.minor) >= std::pair(wanted->major, wanted->minor);
    });
    return give(result, found != devices.end() ? found - devices.begin() : 0);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return api_call(__func__, [&](Runtime& runtime) {
    runtime.captures.refuse_wait();
    return runtime.wait_for(runtime.queue.tail_of_device(runtime.thread().device));
  });
}

cudaError_t cudaDeviceReset() {
  return api_call(__func__, Needs::Device, [&](Runtime& runtime) {
    runtime.captures.clear();
    const cudaError_t fault =
        runtime.wait_for(runtime.queue.tail_of_device(runtime.thread().device));
    runtime.reset_device(runtime.thread().device);
    // Only a new process recovers from a kernel's fault.
    if (fault != cudaSuccess) runtime.device().sticky_error = cudaErrorDevicesUnavailable;
    runtime.thread().last_error = cudaSuccess;
    return cudaSuccess;
  });
}

// Older books use these names, which CUDA 13 has removed.
#if CUDART_VERSION < 13000
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
#endif

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api_call(__func__, [&](Runtime& runtime) {
    require(are_device_flags(flags));
    return give(&runtime.device().flags, flags);
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* result) {
  return api_call(__func__, [&](Runtime& runtime) {
    return give(result, runtime.device().flags | cudaDeviceMapHost);
  });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return api_call(__func__, Needs::Device, [&](Runtime& runtime) {
    require(runtime.is_device(device), cudaErrorInvalidDevice);
    if ((flags & cudaInitDeviceFlagsAreValid) == 0) return cudaSuccess;
    require(are_device_flags(device_flags));
    return give(&runtime.devices[device].flags, device_flags);
  });
}

// The bus is the one that cudaGetDeviceProperties gives.
cudaError_t cudaDeviceGetPCIBusId(char* name, int length, int device) {
  return api_call(__func__, Needs::Device, [&](Runtime& runtime) {
    require(runtime.is_device(device), cudaErrorInvalidDevice);
    require(name != nullptr && length > 0);
    std::snprintf(name, length, "0000:%02X:00.0", device + 1);
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* result, const char* name) {
  return api_call(__func__, Needs::Device, [&](Runtime& runtime) {
    require(name != nullptr);
    const std::string_view id = name;
    const bool has_domain = std::ranges::count(id, ':') == 2;
    const auto bus = std::strtol(has_domain ? name + id.find(':') + 1 : name, nullptr, 16);
    require(runtime.is_device(static_cast<int>(bus - 1)), cudaErrorInvalidDevice);
    return give(result, bus - 1);
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* result, int device, int peer) {
  return api_call(__func__, Needs::Device, [&](Runtime& runtime) {
    if (!runtime.is_device(device) || !runtime.is_device(peer)) return cudaErrorInvalidDevice;
    return give(result, device != peer);
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int* result, cudaDeviceP2PAttr attribute, int device,
                                      int peer) {
  return api_call(__func__, Needs::Device, [&](Runtime& runtime) {
    require(runtime.is_device(device) && runtime.is_device(peer) && device != peer,
            cudaErrorInvalidDevice);
    return give(result, attribute != cudaDevP2PAttrPerformanceRank);
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    require(runtime.is_device(peer), cudaErrorInvalidDevice);
    require(peer != runtime.thread().device, cudaErrorPeerAccessUnsupported);
    require(flags == 0);
    require(runtime.device().peers.insert(peer).second, cudaErrorPeerAccessAlreadyEnabled);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return refusable_call(__func__, [&](Runtime& runtime) {
    require(runtime.is_device(peer), cudaErrorInvalidDevice);
    require(runtime.device().peers.erase(peer) != 0, cudaErrorPeerAccessNotEnabled);
  });
}

}  // extern "C"
