// Runs one kernel of the OpenCL source on standard input, as kernels.cu runs its own.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <iostream>

#include "workload.h"

// A call that fails leaves the result wrong, which report() catches.
int main(int argc, char** argv) {
  Workload work(argc, argv);
  std::string source;
  std::getline(std::cin, source, '\0');
  const char* text = source.c_str();

  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
  clBuildProgram(program, 1, &device, "", nullptr, nullptr);
  cl_kernel kernel = clCreateKernel(program, work.name.c_str(), nullptr);

  const std::array vectors = {&work.a, &work.b, &work.result};
  std::array<cl_mem, 3> buffers{};
  for (cl_uint i = 0; i < buffers.size(); ++i) {
    const bool is_input = vectors[i] != &work.result;
    buffers[i] = clCreateBuffer(context, is_input ? CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE,
                                vectors[i]->size() * sizeof(float),
                                is_input ? vectors[i]->data() : nullptr, nullptr);
    clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
  }
  clSetKernelArg(kernel, 3, sizeof work.n, &work.n);

  const bool is_matrix = work.name == "matmul";
  const auto n = static_cast<std::size_t>(work.n);
  const std::array<std::size_t, 2> all = {n, n};
  const std::array<std::size_t, 2> group = {static_cast<std::size_t>(is_matrix ? kTile : kBlock),
                                            kTile};
  work.time([&] {
    clEnqueueNDRangeKernel(queue, kernel, is_matrix ? 2 : 1, nullptr, all.data(), group.data(), 0,
                           nullptr, nullptr);
    clFinish(queue);
  });
  clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, work.result.size() * sizeof(float),
                      work.result.data(), 0, nullptr, nullptr);
  return work.report();
}
