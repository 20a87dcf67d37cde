#include "grading/compile/cures.h"

#include <algorithm>
#include <cctype>

#include "system/text.h"

namespace cudalabs {
namespace {

/// The first that fits is given, so special cases come before general ones.
constexpr Cure kCures[] = {
    // The host and the device.
    {.phrases = "calling a constexpr __host__ function",
     .advice = "Functions such as std::max are host code, and a kernel that reaches this call may "
               "silently lose its work. Use max(), min() or fmaxf(), or the cuda::std:: version, "
               "or compile with --expt-relaxed-constexpr."},
    {.phrases = "calling a __host__ function|in device code",
     .names = "cudaDeviceSynchronize",
     .advice = "A kernel cannot wait for the kernels that it launches. Launch the work that needs "
               "their results into cudaStreamTailLaunch, or wait on the host."},
    {.phrases = "calling a __host__ function|in device code|host variable",
     .names = "cout|cerr|basic_ostream|endl",
     .advice = "Kernels cannot use C++ streams. Print with printf."},
    {.phrases = "calling a __host__ function",
     .names = "vector|basic_string|map|unordered_map",
     .advice = "Kernels cannot use the standard containers. Copy the elements to memory from "
               "cudaMalloc, and pass the pointer and the size."},
    {.phrases = "calling a __host__ function",
     .names = "rand|srand|drand48",
     .advice = "Kernels cannot call rand(). Make the numbers on the host and copy them, or use "
               "cuRAND's device API, in <curand_kernel.h>."},
    {.phrases = "from a __host__ __device__ function",
     .advice =
         "A __host__ __device__ function runs on both sides, and a kernel that reaches a host "
         "function may silently lose its work. Mark the called function __host__ __device__ too."},
    {.phrases = "calling a __host__ function",
     .advice = "Device code can call only functions that are marked __device__. Mark this one "
               "__device__, or __host__ __device__ if the host calls it too."},
    {.phrases = "is undefined in device code|a host variable",
     .advice = "Device code cannot use what belongs to the host. Pass a variable as an argument, "
               "or make it constexpr or __constant__. Mark a function __device__."},
    {.phrases = "calling a __device__ function|a __device__ function call cannot be configured",
     .advice = "The host cannot call a __device__ function. Call it from a kernel, or mark it "
               "__host__ __device__. To launch it with <<<...>>>, make it __global__."},
    {.phrases = "directly read in a host function|directly written in a host function",
     .advice = "The host sees only a stand-in for this variable. Use cudaMemcpyToSymbol and "
               "cudaMemcpyFromSymbol, or declare it __managed__.",
     .finding = "symbol-on-host"},
    {.phrases = "in a host function",
     .advice = "In host code this variable is only a name. Get its address with "
               "cudaGetSymbolAddress, or declare it __managed__."},
    {.phrases = "a host function call cannot be configured",
     .advice = "Only a kernel can be launched with <<<...>>>. Mark the function __global__."},
    {.phrases = "function call must be configured",
     .advice = "A kernel is launched with a shape: kernel<<<blocks, threads>>>(arguments)."},
    {.phrases = "must have a void return type",
     .advice = "A kernel returns nothing. Declare it __global__ void, and write results through a "
               "pointer."},
    {.phrases = "cannot be a member function",
     .advice = "Make the kernel a free function, and pass it the object or its members."},
    {.phrases = "variable length array cannot|must have a constant value",
     .code = "shared",
     .advice = "An array's size in a kernel must be a constant. For a shared array whose size is "
               "known only at run time, declare `extern __shared__ float data[];` and pass its "
               "bytes as the third value in <<<...>>>."},
    {.phrases = "initializer not allowed for __shared__",
     .advice = "Declare the variable without a value. Let one thread set it, and then call "
               "__syncthreads()."},
    {.phrases = "requires separate compilation mode",
     .advice = "A kernel that launches another needs -rdc=true."},
    {.phrases = "--extended-lambda",
     .advice = "A lambda that is marked __device__ needs --extended-lambda."},
    {.phrases = "no instance of overloaded function \"atomic",
     .advice = "Atomics take a pointer, as in atomicAdd(&sum, x), to an int, unsigned or unsigned "
               "long long. atomicAdd also takes floating-point types; for other operations on "
               "those, use cuda::atomic_ref."},

    // Files and headers.
    {.phrases = "expected primary-expression|expected expression",
     .code = "<<<",
     .advice = "This file is compiled as plain C++, which has no <<<...>>>. Rename it to end in "
               ".cu, or compile it with -x cu."},
    {.phrases = "not declared|undeclared|does not name a type",
     .names = "threadIdx|blockIdx|blockDim|gridDim|__syncthreads|__global__|__device__|__shared__|"
              "atomicAdd",
     .advice = "Only a file whose name ends in .cu is compiled as CUDA. Rename this one, or "
               "compile it with -x cu."},
    {.phrases = "not declared|undeclared|does not name a type",
     .names = "cudaMalloc|cudaMemcpy|cudaFree|cudaError_t|cudaDeviceSynchronize|dim3",
     .advice = "Only .cu files get the runtime without asking. Add #include <cuda_runtime.h>."},
    {.phrases = "No such file|file not found|is undefined|not declared",
     .names = "helper_cuda|helper_functions|helper_math|helper_timer|helper_string|helper_image|"
              "checkCudaErrors|getLastCudaError|findCudaDevice",
     .advice = "That comes from NVIDIA's samples, and not with the toolkit. Get "
               "github.com/NVIDIA/cuda-samples, include helper_cuda.h or the header named, and add "
               "-I cuda-samples/Common."},
    {.phrases = "No such file|file not found",
     .names = "cutil|cutil_inline|cutil_math",
     .advice = "CUDA 5 removed cutil. Remove the header, and check each call by comparing its "
               "result with cudaSuccess."},
    {.phrases = "No such file|file not found",
     .names = "nvToolsExt",
     .advice = "Include <nvtx3/nvToolsExt.h> instead. It needs no library."},
    {.phrases = "more than one instance|ambiguous",
     .names = "lerp",
     .advice = "C++20 has its own lerp. Rename yours, or compile with -std=c++17."},

    // What CUDA has removed or changed.
    {.phrases = "has no member",
     .names = "clockRate",
     .advice = "CUDA 13 removed this field. Use cudaDeviceGetAttribute(&value, "
               "cudaDevAttrClockRate, device)."},
    {.phrases = "has no member",
     .names = "memoryClockRate",
     .advice = "CUDA 13 removed this field. Use cudaDeviceGetAttribute(&value, "
               "cudaDevAttrMemoryClockRate, device)."},
    {.phrases = "has no member",
     .names = "computeMode",
     .advice = "CUDA 13 removed this field. Use cudaDeviceGetAttribute(&value, "
               "cudaDevAttrComputeMode, device)."},
    {.phrases = "has no member",
     .names = "kernelExecTimeoutEnabled",
     .advice = "CUDA 13 removed this field. Use cudaDeviceGetAttribute(&value, "
               "cudaDevAttrKernelExecTimeout, device)."},
    {.phrases = "has no member",
     .names = "singleToDoublePrecisionPerfRatio",
     .advice = "CUDA 13 removed this field. Use cudaDeviceGetAttribute(&value, "
               "cudaDevAttrSingleToDoublePrecisionPerfRatio, device)."},
    {.phrases = "has no member",
     .names = "deviceOverlap",
     .advice = "CUDA 13 removed this field. Use asyncEngineCount > 0."},
    {.phrases = "has no member",
     .names = "maxTexture1DLinear",
     .advice = "CUDA 13 removed this field. Use cudaDeviceGetTexture1DLinearMaxWidth."},
    {.phrases = "has no member|is undefined|not declared|deprecated",
     .names = "cooperativeMultiDeviceLaunch|cudaLaunchCooperativeKernelMultiDevice|this_multi_grid|"
              "multi_grid_group",
     .advice = "CUDA 13 removed cooperative launches on several devices. Call "
               "cudaLaunchCooperativeKernel for each device."},
    {.phrases = "cudaMemLocation|too few arguments",
     .code = "cudaMemPrefetchAsync",
     .advice = "Since CUDA 13, cudaMemPrefetchAsync takes a location and flags: "
               "cudaMemPrefetchAsync(pointer, bytes, {cudaMemLocationTypeDevice, device}, 0, "
               "stream). For the CPU, use {cudaMemLocationTypeHost, 0}."},
    {.phrases = "\"int\" to \"cudaMemLocation\"",
     .advice = "Since CUDA 13, cudaMemAdvise and cudaMemPrefetchAsync take a location in place of "
               "a device: {cudaMemLocationTypeDevice, device}, or {cudaMemLocationTypeHost, 0} for "
               "the CPU."},
    {.names = "cudaGraphEdgeData",
     .advice = "Since CUDA 13, the calls about edges also take a cudaGraphEdgeData* before the "
               "count. Pass nullptr there."},
    {.phrases = "too many arguments|no instance of overloaded",
     .code = "cudaGraphInstantiate",
     .advice = "Since CUDA 12, this is cudaGraphInstantiate(&executable, graph, flags)."},
    {.phrases = "too few arguments|CUctxCreateParams",
     .code = "cuCtxCreate",
     .advice = "Since CUDA 13, cuCtxCreate takes parameters too: cuCtxCreate(&context, nullptr, "
               "flags, device)."},
    {.phrases = "is undefined|not declared|deprecated",
     .names = "cudaThreadSynchronize|cudaThreadExit|cudaThreadSetLimit|cudaThreadGetLimit|"
              "cudaThreadSetCacheConfig|cudaThreadGetCacheConfig",
     .advice = "The cudaThread calls are now cudaDeviceSynchronize, cudaDeviceReset (for "
               "cudaThreadExit), cudaDeviceSetLimit and so on."},
    {.names = "__shfl|__shfl_up|__shfl_down|__shfl_xor",
     .advice = "Shuffles now take a mask of the lanes that take part. Add _sync and the mask, as "
               "in __shfl_down_sync(0xffffffff, value, offset)."},
    {.names = "__ballot|__any|__all",
     .advice = "Votes now take a mask of the lanes that take part. Add _sync and the mask, as in "
               "__ballot_sync(0xffffffff, predicate)."},
    {.phrases = "without \".sync\"",
     .advice = "Warp functions now take a mask of the lanes that take part, as in "
               "__shfl_sync(0xffffffff, value, lane)."},
    {.phrases = "is not a template|does not name a type|is undefined|not declared|deprecated",
     .names = "texture|surface|textureReference|cudaBindTexture|cudaBindTexture2D|"
              "cudaBindTextureToArray|cudaUnbindTexture|cudaBindSurfaceToArray",
     .advice = "CUDA 12 removed texture and surface references. Make an object with "
               "cudaCreateTextureObject or cudaCreateSurfaceObject and pass it to the kernel, or "
               "read through a const __restrict__ pointer."},
    {.phrases = "has no member",
     .names = "memoryType",
     .advice = "CUDA 11 renamed this field to `type`."},
    {.phrases = "has no member|not a template",
     .names = "unary_function|binary_function",
     .advice = "Thrust no longer has these base classes, and functors do not need them. Remove the "
               "base class."},
    {.phrases = "namespace \"cub\" has no member",
     .names = "Sum|Max|Min",
     .advice = "CUDA 13 removed these from CUB. Use cuda::std::plus<>, cuda::maximum<> or "
               "cuda::minimum<>."},

    // Architectures, and the limits that ptxas and nvlink enforce.
    {.phrases = "not supported on .target",
     .names = "wgmma",
     .advice = "Only -arch=sm_90a has wgmma, and only a real Hopper GPU can run it."},
    {.phrases = "requires .target|not supported on "
                ".target|\"__reduce_|\"precision\"|wmma::precision|wmma::fragment<nvcuda::wmma::"
                "matrix_a, 16, 16, 16, __nv_bfloat16",
     .advice = "This needs a later GPU than the code is compiled for. Raise or remove -arch, and "
               "use a GPU that has it, such as the default one of `scripts/lab run --simulator`."},
    {.phrases = "uses too much shared data",
     .advice = "A block may have 48 KiB of static shared memory. Use smaller arrays. Or declare "
               "one `extern __shared__`, allow its size with cudaFuncSetAttribute, and pass the "
               "size in <<<...>>>.",
     .place = Cure::Place::SharedArray},
    {.phrases = "too much global constant data",
     .advice = "Constant memory holds 64 KiB. Make large tables __device__ const, or allocate them "
               "with cudaMalloc.",
     .place = Cure::Place::Constant},
    {.phrases = "Unresolved extern",
     .advice = "A kernel uses this, and the file only declares it. Define it in this file or in a "
               "header. If another file defines it, build both together with -rdc=true.",
     .place = Cure::Place::Use},
    {.phrases = "Undefined reference to",
     .advice = "A kernel uses this, and no file defines it. Add the file that does, and check that "
               "the name and the parameters match.",
     .place = Cure::Place::Use},
    {.phrases = "parameter space",
     .advice = "A kernel's arguments must fit in a few KiB. Put large data in device memory, and "
               "pass a pointer."},
};

bool is_part_of_name(std::string_view text, std::size_t index) {
  if (index >= text.size()) return false;
  return text[index] == '_' || std::isalnum(static_cast<unsigned char>(text[index])) != 0;
}

bool has_one_of(std::string_view list, std::string_view text,
                bool (*has)(std::string_view, std::string_view)) {
  const auto is_there = [&](const std::string& item) { return has(text, item); };
  return list.empty() || std::ranges::any_of(split(list, '|'), is_there);
}

}  // namespace

bool has_name(std::string_view text, std::string_view name) {
  if (name.empty()) return false;
  for (std::size_t at = text.find(name); at != std::string_view::npos;
       at = text.find(name, at + 1)) {
    if (!is_part_of_name(text, at - 1) && !is_part_of_name(text, at + name.size())) return true;
  }
  return false;
}

const Cure* find_cure(const std::string& message, std::string_view quoted_code) {
  std::string plain = message;
  for (const char* mark : {"'", "‘", "’"}) {
    plain = replace_all(plain, mark, "\"");
  }
  for (const Cure& cure : kCures) {
    if (has_one_of(cure.phrases, plain, contains) && has_one_of(cure.names, plain, has_name) &&
        has_one_of(cure.code, quoted_code, contains)) {
      return &cure;
    }
  }
  return nullptr;
}

}  // namespace cudalabs
