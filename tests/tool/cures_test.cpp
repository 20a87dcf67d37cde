// The cures depend on the compilers' wording, so the real ones are given each mistake.

#include "grading/compile/diagnostics.h"
#include "grading/toolchain/toolchain.h"
#include "support/workspace.h"
#include "system/text.h"

namespace cudalabs::tool {
namespace {

class Cures : public testing::Test {
 protected:
  /// A line that ends in a comment must get a cure that has the comment's text.
  void expect_cures(const std::string& name, const std::string& code) const {
    const TemporaryFolder folder;
    write_file(folder.path() / name, code);
    Arguments command = {toolchain.nvcc, "-arch=sm_75", "-c", name};
    if (!toolchain.host_compiler.empty()) append(command, {"-ccbin", toolchain.host_compiler});
    const std::string log = capture({.arguments = command, .folder = folder.path()}).output;
    std::map<int, std::string> cures;
    for (const Diagnostic& diagnostic : explain_log(log, {{name, code}}).diagnostics) {
      cures[diagnostic.line] += diagnostic.cure;
    }
    int number = 0;
    for (const std::string& line : split(code, '\n')) {
      const std::string& cure = cures[++number];
      if (!contains(line, "// ")) continue;
      EXPECT_THAT(cure, HasSubstr(line.substr(line.find("// ") + 3))) << line << "\n" << log;
    }
  }

  Toolchain toolchain = read_toolchain({REPOSITORY, COURSE_BUILD});
};

TEST_F(Cures, ForHostCode) {
  expect_cures("host.cu", R"(
    texture<float, 1> image;                // cudaCreateTextureObject
    __global__ int answer() { return 42; }  // returns nothing
    __global__ void kernel(int n) {
      __shared__ int tile[n];               // extern __shared__
      __shared__ int count = 0;             // Let one thread set it
    }
    __device__ void helper() {}
    __device__ int total;
    void plain() {}
    int main() {
      kernel(1);                            // <<<blocks, threads>>>
      plain<<<1, 1>>>();                    // Mark the function __global__
      helper();                             // The host cannot call
      total = 1;                            // cudaMemcpyToSymbol
      checkCudaErrors(0);                   // samples
    })");
}

TEST_F(Cures, ForDeviceCode) {
  expect_cures("device.cu", R"(#include <algorithm>
    #include <cstdlib>
    int plain();
    int limit = 3;
    __host__ __device__ int both() { return plain(); }  // silently lose
    __global__ void kernel(int* p) {
      p[0] = plain();                                   // Mark this one __device__
      p[1] = rand();                                    // cuRAND
      p[2] = limit;                                     // as an argument
      p[3] = both();
    })");
  expect_cures("constexpr.cu", R"(#include <algorithm>
    __global__ void kernel(int* p) { *p = std::max(*p, 1); }  // --expt-relaxed-constexpr)");
  expect_cures("warps.cu", R"(__global__ void kernel(int* p) {
      p[0] = __shfl_down(*p, 1);        // __shfl_down_sync
      p[1] = __ballot(*p);              // __ballot_sync
      p[2] = __reduce_add_sync(1, *p);  // a later GPU
    })");
}

TEST_F(Cures, ForWhatCuda13Changed) {
  if (!toolchain.toolkit.starts_with("13")) return;  // Older toolkits take all this.
  expect_cures("changed.cu", R"(int old(cudaDeviceProp gpu, void* p) {
      cudaMemPrefetchAsync(p, 4, 0);                          // bytes, {cudaMemLocationTypeDevice
      cudaMemAdvise(p, 4, cudaMemAdviseSetReadMostly, 0);     // cudaMemAdvise
      cudaThreadSynchronize();                                // cudaDeviceSynchronize
      return gpu.clockRate +                                  // cudaDevAttrClockRate
             gpu.memoryClockRate +                            // cudaDevAttrMemoryClockRate
             gpu.deviceOverlap;                               // asyncEngineCount
    })");
}

TEST_F(Cures, ForPlainCpp) {
  expect_cures("launch.cpp", R"(int kernel() { return threadIdx.x; }  // Rename
    int main() { kernel<<<1, 1>>>(); }                                // no <<<)");
  expect_cures("sample.cpp", "#include <helper_cuda.h>  // samples");
}

}  // namespace
}  // namespace cudalabs::tool
