// With --default-stream per-thread, the headers add a suffix to the name of each function that uses
// a stream. Such a function is the usual one, except that stream 0 is the calling thread's own.
#include "runtime/runtime.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace cudalabs::sim {
namespace {

template <auto Function>
struct PerThread;

template <typename... Arguments, cudaError_t (*Function)(Arguments...)>
struct PerThread<Function> {
  static cudaError_t call(Arguments... arguments) {
    Runtime::in_per_thread_call = true;
    const cudaError_t status = Function(arguments...);
    Runtime::in_per_thread_call = false;
    return status;
  }
};

}  // namespace
}  // namespace cudalabs::sim

// A template cannot have a C name, so the loader is told to bind the name to it.
#define PER_THREAD(name, suffix)                                                                   \
  decltype(&(name)) cudalabs_resolve_##name() { return &cudalabs::sim::PerThread<&(name)>::call; } \
  [[gnu::ifunc("cudalabs_resolve_" #name)]] decltype(name) name##suffix;

extern "C" {

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream);
PER_THREAD(__cudaLaunchKernel, _ptsz)

#include "per_thread_functions.inc"

}  // extern "C"

#undef PER_THREAD
#pragma GCC diagnostic pop
