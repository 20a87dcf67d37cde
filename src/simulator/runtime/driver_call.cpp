#include "runtime/driver_call.h"

namespace cudalabs::sim {
namespace {

CUresult check_driver_needs(Runtime& runtime, DriverNeeds needs) {
  if (needs == DriverNeeds::Nothing) return CUDA_SUCCESS;
  if (!runtime.driver.is_initialised) return CUDA_ERROR_NOT_INITIALIZED;
  if (needs == DriverNeeds::Init) return CUDA_SUCCESS;
  const Address current = runtime.thread().context();
  if (current == 0) return CUDA_ERROR_INVALID_CONTEXT;
  return runtime.driver.contexts.at(current).owners > 0 ? CUDA_SUCCESS
                                                        : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

}  // namespace

CUresult driver_call(std::string_view name, DriverNeeds needs, const DriverBody& body) {
  Runtime& runtime = Runtime::get();
  const std::lock_guard lock(runtime.mutex);
  runtime.in_driver_call = true;
  const std::optional<cudaError_t> planned = runtime.begin_call(name);
  int status = check_driver_needs(runtime, needs);
  try {
    if (status == CUDA_SUCCESS && (!planned || name.starts_with("cuMemFree")))
      status = body(runtime);
  } catch (const Refusal& refusal) {
    status = refusal.status;
  } catch (const Unsupported& unsupported) {
    runtime.end_as_unsupported(unsupported);
  }
  runtime.in_driver_call = false;
  return static_cast<CUresult>(planned ? *planned : status);
}

}  // namespace cudalabs::sim
