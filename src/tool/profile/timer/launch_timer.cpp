// Times each kernel launch of the program that it is linked into. It is no part of the tool:
// `lab profile` compiles it with the user's files, and the linker's --wrap sends their calls here.
// For each launch it adds a line to the file that CUDALABS_TIMES names:
//
//     symbol blocks threads registers blocks_per_sm seconds

#include <cuda_runtime_api.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <string>

namespace {

struct Launch {
  const void* function;
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  cudaStream_t stream;
};

// Kernels are registered before main(), perhaps before this file's variables are ready.
struct Timer {
  static Timer& get() {
    static Timer timer;
    return timer;
  }

  std::mutex mutex;
  std::map<const void*, std::string> symbols;    // By the kernel's address on the host.
  std::map<const void*, const void*> functions;  // That address, by the kernel's handle.
  std::atomic<bool> all_is_queued{false};
};

// Holds the stream up, so that the time that the host takes over the launch is not measured. It
// gives up soon, because some launches wait for the stream.
void CUDART_CB wait_until_all_is_queued(void* /*unused*/) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
  while (!Timer::get().all_is_queued && std::chrono::steady_clock::now() < deadline) {
  }
}

double volume_of(dim3 shape) { return 1.0 * shape.x * shape.y * shape.z; }

void write_line(const Launch& launch, int registers, float milliseconds) {
  int blocks_per_sm = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, launch.function,
                                                static_cast<int>(volume_of(launch.block)),
                                                launch.shared_bytes);
  std::ofstream log(std::getenv("CUDALABS_TIMES"), std::ios::app);
  log.precision(15);
  log << Timer::get().symbols[launch.function] << ' ' << volume_of(launch.grid) << ' '
      << volume_of(launch.block) << ' ' << registers << ' ' << blocks_per_sm << ' '
      << milliseconds / 1000.0 << '\n';
}

// Like Nsight Compute, it lets one kernel run at a time.
template <typename Start>
cudaError_t timed(const Launch& launch, const Start& start) {
  Timer& timer = Timer::get();
  const std::lock_guard<std::mutex> lock(timer.mutex);
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  cudaFuncAttributes attributes = {};
  // Asking for the attributes also loads the kernel, which would otherwise be timed.
  if (timer.symbols.count(launch.function) == 0 ||
      cudaStreamIsCapturing(launch.stream, &capture) != cudaSuccess ||
      capture != cudaStreamCaptureStatusNone ||
      cudaFuncGetAttributes(&attributes, launch.function) != cudaSuccess) {
    return start();
  }

  cudaEvent_t before = nullptr;
  cudaEvent_t after = nullptr;
  cudaEventCreate(&before);
  cudaEventCreate(&after);
  timer.all_is_queued = false;
  cudaLaunchHostFunc(launch.stream, wait_until_all_is_queued, nullptr);
  cudaEventRecord(before, launch.stream);
  const cudaError_t status = start();
  cudaEventRecord(after, launch.stream);
  timer.all_is_queued = true;

  float milliseconds = 0;
  if (cudaEventSynchronize(after) == cudaSuccess && status == cudaSuccess &&
      cudaEventElapsedTime(&milliseconds, before, after) == cudaSuccess) {
    write_line(launch, attributes.numRegs, milliseconds);
  }
  cudaEventDestroy(before);
  cudaEventDestroy(after);
  return status;
}

}  // namespace

// The linker chooses these names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

using LaunchFunction = cudaError_t(const void*, dim3, dim3, void**, size_t, cudaStream_t);
LaunchFunction __real_cudaLaunchKernel, __real_cudaLaunchCooperativeKernel;
void __real___cudaRegisterFunction(void**, const char*, char*, const char*, int, uint3*, uint3*,
                                   dim3*, dim3*, int*);

void __wrap___cudaRegisterFunction(void** module, const char* function, char* device_function,
                                   const char* symbol, int thread_limit, uint3* thread,
                                   uint3* block, dim3* block_shape, dim3* grid_shape,
                                   int* warp_size) {
  Timer::get().symbols[function] = symbol;
  __real___cudaRegisterFunction(module, function, device_function, symbol, thread_limit, thread,
                                block, block_shape, grid_shape, warp_size);
}

cudaError_t __wrap_cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                                    size_t shared_bytes, cudaStream_t stream) {
  return timed({function, grid, block, shared_bytes, stream}, [&] {
    return __real_cudaLaunchKernel(function, grid, block, arguments, shared_bytes, stream);
  });
}

cudaError_t __wrap_cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                               void** arguments, size_t shared_bytes,
                                               cudaStream_t stream) {
  return timed({function, grid, block, shared_bytes, stream}, [&] {
    return __real_cudaLaunchCooperativeKernel(function, grid, block, arguments, shared_bytes,
                                              stream);
  });
}

// Since CUDA 13, <<<...>>> launches a kernel by its handle.
#if CUDART_VERSION >= 13000
LaunchFunction __real___cudaLaunchKernel;
cudaError_t __real___cudaGetKernel(const void**, const void*);

cudaError_t __wrap___cudaGetKernel(const void** handle, const void* function) {
  const cudaError_t status = __real___cudaGetKernel(handle, function);
  const std::lock_guard<std::mutex> lock(Timer::get().mutex);
  Timer::get().functions[*handle] = function;
  return status;
}

cudaError_t __wrap___cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments,
                                      size_t shared_bytes, cudaStream_t stream) {
  std::unique_lock<std::mutex> lock(Timer::get().mutex);
  const void* function = Timer::get().functions[handle];
  lock.unlock();
  return timed({function, grid, block, shared_bytes, stream}, [&] {
    return __real___cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
  });
}
#endif

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
