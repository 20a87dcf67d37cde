// The handles of cuBLAS and cuSPARSE, and their settings. The libraries that the simulator lacks
// have handles too, so that a program stops only if it asks one of them for work.
#include "libraries/cublas/blas_call.h"
#include "libraries/cusparse/descriptors.h"

namespace cudalabs::sim {
namespace {

constexpr StatusCodes kDnnCodes = {1001, 2000, 2000, 5000};
constexpr StatusCodes kSolverCodes = {1, 1, 3, 6};

int create_context(const char* name, const StatusCodes& codes, Handle* handle) {
  return library_call(name, codes, [&](Call& call) {
    call.require_device();
    Contexts::create(call, handle, {});
  });
}

int destroy_context(const char* name, const StatusCodes& codes, Handle handle) {
  return library_call(name, codes, [&](Call& call) { Contexts::destroy(call, handle); });
}

template <typename Setting>
int set_in_context(const char* name, const StatusCodes& codes, Handle handle,
                   Setting LibraryContext::*setting, Setting value) {
  return library_call(name, codes,
                      [&](Call& call) { Contexts::find(call, handle).*setting = value; });
}

template <typename Setting, typename Result>
int get_from_context(const char* name, const StatusCodes& codes, Handle handle,
                     Setting LibraryContext::*setting, Result* result) {
  return library_call(
      name, codes, [&](Call& call) { call.give(result, Contexts::find(call, handle).*setting); });
}

int set_pointer_mode(const char* name, const StatusCodes& codes, Handle handle, int mode) {
  return library_call(name, codes, [&](Call& call) {
    LibraryContext& context = Contexts::find(call, handle);
    call.require_choice({"the mode", mode}, 2);
    context.scalars_are_on_device = mode == 1;
  });
}

}  // namespace

#define DEFINE_HANDLE(library, version, codes)                                                     \
  int library##Create##version(Handle* handle) { return create_context(__func__, codes, handle); } \
  int library##Destroy##version(Handle handle) { return destroy_context(__func__, codes, handle); }

#define DEFINE_STREAM(library, version, codes)                                         \
  int library##SetStream##version(Handle handle, cudaStream_t stream) {                \
    return set_in_context(__func__, codes, handle, &LibraryContext::stream, stream);   \
  }                                                                                    \
  int library##GetStream##version(Handle handle, cudaStream_t* stream) {               \
    return get_from_context(__func__, codes, handle, &LibraryContext::stream, stream); \
  }

#define DEFINE_POINTER_MODE(library, version, codes)                                         \
  int library##SetPointerMode##version(Handle handle, int mode) {                            \
    return set_pointer_mode(__func__, codes, handle, mode);                                  \
  }                                                                                          \
  int library##GetPointerMode##version(Handle handle, int* mode) {                           \
    return get_from_context(__func__, codes, handle, &LibraryContext::scalars_are_on_device, \
                            mode);                                                           \
  }

extern "C" {

DEFINE_HANDLE(cublas, _v2, kBlasCodes)
DEFINE_STREAM(cublas, _v2, kBlasCodes)
DEFINE_POINTER_MODE(cublas, _v2, kBlasCodes)
DEFINE_HANDLE(cusparse, , kSparseCodes)
DEFINE_STREAM(cusparse, , kSparseCodes)
DEFINE_POINTER_MODE(cusparse, , kSparseCodes)
DEFINE_HANDLE(cublasLt, , kBlasCodes)
DEFINE_HANDLE(cudnn, , kDnnCodes)
DEFINE_STREAM(cudnn, , kDnnCodes)
DEFINE_HANDLE(cusolverDn, , kSolverCodes)
DEFINE_STREAM(cusolverDn, , kSolverCodes)
DEFINE_HANDLE(cusolverSp, , kSolverCodes)
DEFINE_STREAM(cusolverSp, , kSolverCodes)

int cublasSetMathMode(Handle handle, int mode) {
  return set_in_context(__func__, kBlasCodes, handle, &LibraryContext::math_mode, mode);
}

int cublasGetMathMode(Handle handle, int* mode) {
  return get_from_context(__func__, kBlasCodes, handle, &LibraryContext::math_mode, mode);
}

// These two choose how a GPU works, and not what comes out.
int cublasSetWorkspace_v2(Handle handle, void* /*workspace*/, std::size_t /*bytes*/) {
  return library_call(__func__, kBlasCodes, [&](Call& call) { Contexts::find(call, handle); });
}

int cublasSetAtomicsMode(Handle handle, int /*mode*/) {
  return library_call(__func__, kBlasCodes, [&](Call& call) { Contexts::find(call, handle); });
}

}  // extern "C"

}  // namespace cudalabs::sim
