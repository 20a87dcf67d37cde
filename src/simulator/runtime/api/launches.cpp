// Kernel launches, and questions about kernels.
#include "checks/host_checks.h"
#include "runtime/kernel_work.h"
#include "runtime/node_details.h"
#include "runtime/occupancy.h"

using namespace cudalabs::sim;

namespace {

// nvcc turns kernel<<<...>>>(...) into a push of the configuration, and a call of a stub that pops
// it and launches. Only the push is on the user's line.
struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  CallStack stack;
};

// A kernel's arguments can themselves hold launches. This has no destructor, so that a static
// destructor can still launch.
constexpr std::size_t kMaxNesting = 8;
thread_local std::array<Configuration, kMaxNesting> pushed;
thread_local std::size_t pushed_count = 0;
thread_local CallStack popped_stack;

cudaError_t launch_kernel(const void* kernel, void** arguments, const Configuration& configuration,
                          bool is_cooperative = false) {
  CallStack stack = std::exchange(popped_stack, {});
  if (stack.empty()) stack = CallStack::capture();
  const char* name = is_cooperative ? "cudaLaunchCooperativeKernel" : "cudaLaunchKernel";
  return refusable_call(name, [&](Runtime& runtime) {
    Stream& stream = runtime.stream(configuration.stream);
    require(stream.device == runtime.thread().device, cudaErrorInvalidResourceHandle);
    const cudaKernelNodeParams parameters{
        const_cast<void*>(kernel), configuration.grid, configuration.block,
        static_cast<unsigned>(std::min<size_t>(configuration.shared_bytes, UINT32_MAX)), arguments};
    Work work = kernel_work(runtime, parameters, is_cooperative, stack);
    if (!runtime.captures.takes_work_of(stream, &stack))
      work.host_visible_buffers = reachable_host_visible_buffers(runtime, work.details->arguments);
    runtime.submit(stream, std::move(work));
  });
}

template <typename Function>
cudaError_t kernel_call(std::string_view name, const void* kernel, const Function& body) {
  return api_call(name, [&](Runtime& runtime) {
    const Program* program = runtime.modules.find_kernel(kernel, runtime.thread().device);
    return program != nullptr ? body(runtime, *program) : cudaErrorInvalidDeviceFunction;
  });
}

cudaError_t accept_hint(Runtime& /*runtime*/, const Program& /*program*/) { return cudaSuccess; }

}  // namespace

extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     CUstream_st* stream) {
  pushed[pushed_count++ % kMaxNesting] = {grid, block, shared_bytes, stream, CallStack::capture()};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       void* stream) {
  if (pushed_count == 0) return cudaErrorMissingConfiguration;
  const Configuration& configuration = pushed[--pushed_count % kMaxNesting];
  *grid = configuration.grid;
  *block = configuration.block;
  *shared_bytes = configuration.shared_bytes;
  *static_cast<cudaStream_t*>(stream) = configuration.stream;
  popped_stack = configuration.stack;
  return cudaSuccess;
}

// CUDA 13 launches through a handle. The stub's address serves as one.
cudaError_t __cudaGetKernel(const void** handle, const void* stub) { return give(handle, stub); }

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel(kernel, arguments, {grid, block, shared_bytes, stream});
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel(kernel, arguments, {grid, block, shared_bytes, stream});
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel(kernel, arguments, {grid, block, shared_bytes, stream}, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
  if (config == nullptr) return cudaErrorInvalidValue;
  bool is_cooperative = false;
  for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
    if (attribute.id == cudaLaunchAttributeCooperative)
      is_cooperative = attribute.val.cooperative != 0;
    // The other attributes are hints, which change no result.
    if (attribute.id == cudaLaunchAttributeClusterDimension) {
      Runtime::get().end_as_unsupported(Unsupported("thread block clusters"));
    }
  }
  return launch_kernel(
      kernel, arguments,
      {config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream},
      is_cooperative);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* result, const void* kernel) {
  return kernel_call(__func__, kernel, [&](Runtime& runtime, const Program& program) {
    require(result != nullptr);
    require(!check_launch_target(program, runtime.profile()), cudaErrorNoKernelImageForDevice);
    return give(result, attributes_of(runtime, program, runtime.thread().device));
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return kernel_call(__func__, kernel, [&](Runtime& runtime, const Program& program) {
    KernelSettings& settings = runtime.device().kernel_settings[&program];
    require(attribute >= cudaFuncAttributeMaxDynamicSharedMemorySize &&
            attribute < cudaFuncAttributeMax);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      const std::size_t static_bytes =
          attributes_of(runtime, program, runtime.thread().device).sharedSizeBytes;
      require(value >= 0 &&
              value + static_bytes <= runtime.profile().shared_bytes_per_block_opt_in);
      settings.max_dynamic_shared_bytes = value;
    } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
      settings.carveout = value;
    }
    return cudaSuccess;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache /*preference*/) {
  return kernel_call(__func__, kernel, accept_hint);
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig /*banks*/) {
  return kernel_call(__func__, kernel, accept_hint);
}

// The stub's address serves as the Driver API's handle too.
cudaError_t cudaGetFuncBySymbol(cudaFunction_t* result, const void* kernel) {
  return kernel_call(__func__, kernel, [&](Runtime& /*runtime*/, const Program& /*program*/) {
    return give(result, const_cast<void*>(kernel));
  });
}

cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset, size_t* bytes) {
  return kernel_call(__func__, kernel, [&](Runtime& /*runtime*/, const Program& program) {
    require(index < program.parameters.size());
    give(bytes, program.parameters[index].bytes);
    return give(offset, program.parameters[index].offset);
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* result, const void* kernel,
                                                      int blocks, int threads) {
  return kernel_call(__func__, kernel, [&](Runtime& runtime, const Program& program) {
    const std::optional<std::size_t> bytes =
        available_shared_bytes(runtime, program, runtime.thread().device, blocks, threads);
    return bytes ? give(result, *bytes) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags) {
  return kernel_call(__func__, kernel, [&](Runtime& runtime, const Program& program) {
    require(threads > 0 && flags <= cudaOccupancyDisableCachingOverride);
    return give(blocks,
                blocks_per_sm(runtime, program, runtime.thread().device, threads, shared_bytes));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads,
                                                                shared_bytes, 0);
}

}  // extern "C"
