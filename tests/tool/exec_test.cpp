// These tests use the real nvcc, make and CMake.

#include "grading/toolchain/toolchain.h"
#include "support/workspace.h"

namespace cudalabs::tool {
namespace {

class ExecCommand : public Workspace {
 protected:
  ExecCommand() {
    here = temporary.path() / "project";  // nvcc itself cannot work in a folder with a comma.
    write("twice.cu", "__device__ int twice(int x) { return 2 * x; }");
    write("start.cpp", "void launch(); int main() { launch(); }");
    write("kernel.cu", R"(#include <cstdio>
      __device__ int twice(int x);
      __global__ void show(int* out) { printf("%d\n", twice(21)); }
      __global__ void spoil(int* out) { *out = 0; }
      void launch() { show<<<1, 1>>>(0); cudaDeviceSynchronize(); spoil<<<1, 1>>>(0); })");
  }

  void expect_to_run_by_itself(const fs::path& program) const {
    EXPECT_THAT(capture({{here / program}}).output,
                AllOf(HasSubstr("42\n"), HasSubstr("kernel.cu:4: error:")));
  }
};

TEST_F(ExecCommand, BuildsAMakefileThatLinksWithGpp) {
  write("Makefile",
        "CUDA_PATH = /nowhere\n"
        "NVCC = $(CUDA_PATH)/bin/nvcc -gencode arch=compute_35,code=sm_35\n"
        "app: kernel.o twice.o\n"
        "\t$(NVCC) -dlink $^ -o device.o\n"
        "\t$(CXX) start.cpp $^ device.o -L$(CUDA_PATH)/lib64 -lcudart -o $@\n"
        "%.o: %.cu\n"
        "\t$(NVCC) -O2 -dc $<\n");
  const Transcript make = lab({"exec", "--", "make"});
  ASSERT_EQ(make.status, 0) << make.err;
  expect_to_run_by_itself("app");
}

TEST_F(ExecCommand, BuildsACMakeProject) {
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
    project(app CXX CUDA)
    find_package(CUDAToolkit REQUIRED)
    add_executable(app start.cpp kernel.cu twice.cu)
    target_link_libraries(app CUDA::cuda_driver)
    set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON))");
  const std::string cmake = read_toolchain({REPOSITORY, COURSE_BUILD}).cmake;
  const Transcript configure = lab({"exec", "--", cmake, "-B", "out"});
  ASSERT_EQ(configure.status, 0) << configure.err;
  const Transcript build = lab({"exec", "--", cmake, "--build", "out"});
  ASSERT_EQ(build.status, 0) << build.out << build.err;
  expect_to_run_by_itself("out/app");
}

TEST_F(ExecCommand, LinksTheSimulatedLibrariesInAnyOrder) {
  // Not every toolkit has cuBLAS's header.
  write("dot.cpp", R"(
    extern "C" int cudaMallocManaged(float**, unsigned long, unsigned), cudaFree(void*),
        cublasCreate_v2(void**), cublasSdot_v2(void*, int, float*, int, float*, int, float*);
    int main() {
      void* handle;
      float *x, dot = 0;
      cublasCreate_v2(&handle);
      cudaMallocManaged(&x, 8, 1);
      x[0] = 3, x[1] = 4;
      cublasSdot_v2(handle, 2, x, 1, x, 1, &dot);
      cudaFree(x);
      return dot;
    })");
  for (const std::string link : {"nvcc dot.cpp -lcublas", "g++ dot.cpp -lcudart -lcublas"}) {
    const Transcript run = lab({"exec", "--", "sh", "-c", link + " && ./a.out"});
    EXPECT_EQ(run.status, 25) << link << "\n" << run.err;
  }
}

TEST_F(ExecCommand, RefusesWhatNvccRefusesWithTheCure) {
  const Transcript nvcc = lab({"exec", "--", "nvcc", "-c", "kernel.cu"});
  EXPECT_EQ(nvcc.status, 255);
  EXPECT_THAT(nvcc.err, AllOf(HasSubstr("kernel.cu:3: note:"), HasSubstr("-rdc=true")));
  EXPECT_EQ(lab({"exec"}).status, 2);
}

}  // namespace
}  // namespace cudalabs::tool
