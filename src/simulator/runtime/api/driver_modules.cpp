// The Driver API's modules, and launches of their kernels.
#include <cstdio>
#include <fstream>
#include <sstream>

#include "ptx/error.h"
#include "ptx/fatbin.h"
#include "ptx/parser.h"
#include "runtime/driver_call.h"

using namespace cudalabs::sim;

namespace {

namespace ptx = cudalabs::ptx;

// The PTX in what a program calls an image: PTX itself, a fatbin or a CUBIN.
std::string_view ptx_in(const char* image) {
  const std::string_view start = image;
  if (start.starts_with("\177ELF")) {
    throw Unsupported(
        "machine code (a CUBIN): it runs only PTX, which nvrtcGetPTX and nvcc --ptx give");
  }
  if (!start.starts_with("\x50\xED\x55\xBA")) return start;
  try {
    return ptx::find_ptx({image, ptx::fatbin_size(image)});
  } catch (const ptx::Error& error) {
    throw Unsupported(std::string("this module's device code: ") + error.what());
  }
}

// A status alone would not tell a mistake in the PTX from a gap in the simulator's parser.
CUresult refuse_ptx(const std::string& reason) {
  std::fprintf(stderr, "note: the simulator cannot load this PTX: %s\n", reason.c_str());
  return CUDA_ERROR_INVALID_PTX;
}

CUresult load_module(Runtime& runtime, CUmodule* result, const void* image) {
  if (result == nullptr || image == nullptr) return CUDA_ERROR_INVALID_VALUE;
  const std::string_view code = ptx_in(static_cast<const char*>(image));
  if (code.find(".version") == std::string_view::npos) return CUDA_ERROR_INVALID_IMAGE;
  ptx::Module module;
  try {
    module = ptx::parse(code);
    const auto* start = static_cast<const char*>(image);
    if (code.data() != start) ptx::add_figures({start, ptx::fatbin_size(start)}, module);
  } catch (const ptx::Error& error) {
    return refuse_ptx(error.what());
  }
  if (module.target > 10 * runtime.profile().major + runtime.profile().minor) {
    return refuse_ptx("it is for sm_" + std::to_string(module.target) +
                      ", which is newer than the " + runtime.profile().name);
  }
  const Address handle = runtime.driver.new_handle();
  runtime.driver.modules[handle] = {&runtime.modules.add(std::move(module)),
                                    runtime.thread().context()};
  *result = static_cast<CUmodule>(pointer_to(handle));
  return CUDA_SUCCESS;
}

template <typename Function>
CUresult module_call(std::string_view name, CUmodule handle, const Function& body) {
  return driver_call(name, [&](Runtime& runtime) -> int {
    const auto found = runtime.driver.modules.find(address_of(handle));
    if (found == runtime.driver.modules.end()) return CUDA_ERROR_INVALID_HANDLE;
    return body(runtime, *found->second.source);
  });
}

// The other way to pass arguments: all in one buffer, laid out as the kernel wants them.
std::vector<void*> unpack_arguments(const Program& program, void** extra) {
  std::byte* buffer = nullptr;
  std::size_t bytes = 0;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = static_cast<std::byte*>(extra[1]);
    if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE) bytes = *static_cast<std::size_t*>(extra[1]);
  }
  std::vector<void*> arguments;
  for (const Slot& parameter : program.parameters) {
    if (buffer == nullptr || parameter.offset + parameter.bytes > bytes) return {};
    arguments.push_back(buffer + parameter.offset);
  }
  return arguments;
}

}  // namespace

extern "C" {

CUresult cuModuleLoadData(CUmodule* result, const void* image) {
  return driver_call(__func__,
                     [&](Runtime& runtime) { return load_module(runtime, result, image); });
}

// The options steer the compilation to machine code, which does not happen here.
CUresult cuModuleLoadDataEx(CUmodule* result, const void* image, unsigned /*option_count*/,
                            CUjit_option* /*options*/, void** /*values*/) {
  return driver_call(__func__,
                     [&](Runtime& runtime) { return load_module(runtime, result, image); });
}

CUresult cuModuleLoad(CUmodule* result, const char* path) {
  return driver_call(__func__, [&](Runtime& runtime) {
    if (path == nullptr) return CUDA_ERROR_INVALID_VALUE;
    const std::ifstream file(path);
    if (!file) return CUDA_ERROR_FILE_NOT_FOUND;
    std::ostringstream image;
    image << file.rdbuf();
    return load_module(runtime, result, image.str().c_str());
  });
}

CUresult cuModuleUnload(CUmodule handle) {
  return module_call(__func__, handle, [&](Runtime& runtime, Modules::Source& source) {
    runtime.modules.forget_symbols(source);
    runtime.driver.modules.erase(address_of(handle));
    return CUDA_SUCCESS;
  });
}

// A kernel's syntax stands in for the host stub by which the runtime knows it.
CUresult cuModuleGetFunction(CUfunction* result, CUmodule handle, const char* name) {
  return module_call(__func__, handle, [&](Runtime& runtime, Modules::Source& source) {
    if (result == nullptr || name == nullptr) return CUDA_ERROR_INVALID_VALUE;
    for (ptx::Function& function : source.modules.front().functions) {
      if (!function.is_kernel || function.name != name) continue;
      runtime.modules.add_symbol(source, &function, name);
      *result = reinterpret_cast<CUfunction>(&function);
      return CUDA_SUCCESS;
    }
    return CUDA_ERROR_NOT_FOUND;
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule handle, const char* name) {
  return module_call(__func__, handle, [&](Runtime& runtime, Modules::Source& source) {
    if (name == nullptr) return CUDA_ERROR_INVALID_VALUE;
    for (const ptx::Variable& variable : source.modules.front().variables) {
      if (variable.name != name) continue;
      runtime.modules.add_symbol(source, &variable, name);
      const Buffer* buffer = runtime.modules.find_variable(&variable, runtime.thread().device);
      if (buffer == nullptr) break;
      give(address, buffer->address);
      give(bytes, buffer->size);
      return CUDA_SUCCESS;
    }
    return CUDA_ERROR_NOT_FOUND;
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** arguments, void** extra) {
  return driver_call(__func__, [&](Runtime& runtime) {
    const Program* program = runtime.modules.find_kernel(function, runtime.thread().device);
    if (program == nullptr) return cudaErrorInvalidResourceHandle;
    if (arguments != nullptr && extra != nullptr) return cudaErrorInvalidValue;
    std::vector<void*> unpacked;
    if (extra != nullptr) unpacked = unpack_arguments(*program, extra);
    const cudaError_t status =
        cudaLaunchKernel(function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z},
                         unpacked.empty() ? arguments : unpacked.data(), shared_bytes, stream);
    return status == cudaErrorInvalidConfiguration ? cudaErrorInvalidValue : status;
  });
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                   unsigned grid_z, unsigned block_x, unsigned block_y,
                                   unsigned block_z, unsigned shared_bytes, CUstream stream,
                                   void** arguments) {
  return driver_call(__func__, [&](Runtime& /*runtime*/) {
    return cudaLaunchCooperativeKernel(function, {grid_x, grid_y, grid_z},
                                       {block_x, block_y, block_z}, arguments, shared_bytes,
                                       stream);
  });
}

}  // extern "C"
