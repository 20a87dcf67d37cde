// Lets clangd and clang-tidy read CUDA code, whichever toolkit is installed. No build uses it.
//
// It does what nvcc does unasked at the top of every .cu file: it declares the runtime, threadIdx
// and its kin, and the functions of device code, all from the toolkit's own headers.
#pragma once
#pragma clang system_header

// The standard library comes first: it uses names, such as __noinline__, that CUDA makes macros.
#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <memory>
#include <string>

#define __CUDACC__
#include <cuda_runtime_api.h>
#include <vector_functions.h>

// nvcc declares sqrtf, memcpy and the like again as __host__ __device__, which clang forbids. It
// allows an overload that is only __device__. Those of namespace std it cannot take at all.
namespace std_for_cuda {
using namespace std;
}
#pragma push_macro("__host__")
#undef __host__
#define __host__
#define std std_for_cuda
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_config.h>
// The header below needs the one above.
#include <crt/common_functions.h>
#undef std
#pragma pop_macro("__host__")

#include <cuda_runtime.h>

// Makes the new overloads visible as std::sqrt and so on.
namespace std {
using ::abs, ::fabs, ::fma, ::fmax, ::fmin, ::fmod, ::ceil, ::floor, ::round, ::sqrt, ::pow;
using ::exp, ::log, ::log2, ::sin, ::cos, ::tan, ::tanh, ::atan2, ::memcpy, ::memset;
}  // namespace std

// The toolkit declares these only while it compiles for the device.
extern "C" __device__ int printf(const char* format, ...);
extern "C" __device__ void __assert_fail(const char*, const char*, unsigned, const char*);

// Without a toolkit of its own, clang turns <<<...>>> into a call of this.
extern "C" int cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t = nullptr);
