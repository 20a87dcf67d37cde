#include <cuda_runtime.h>

#include "device_query.h"

int cores_per_sm(int compute_major, int compute_minor) {
  const int capability = 10 * compute_major + compute_minor;
  if (capability == 60 || compute_major == 7 || capability == 80) return 64;
  return 128;  // Every other generation from 5.0 to 12.1, and the best guess for a newer one.
}

DeviceReport describe_device(int device) {
  DeviceReport report;

  // TODO(1): Fill in part 1 of the report from the device's properties.
  // BEGIN SOLUTION
  cudaDeviceProp properties{};
  cudaGetDeviceProperties(&properties, device);
  report.name = properties.name;
  report.compute_major = properties.major;
  report.compute_minor = properties.minor;
  report.sm_count = properties.multiProcessorCount;
  report.memory_bus_bits = properties.memoryBusWidth;
  report.global_memory_bytes = properties.totalGlobalMem;
  report.shared_bytes_per_block = properties.sharedMemPerBlock;
  report.constant_memory_bytes = properties.totalConstMem;
  report.registers_per_block = properties.regsPerBlock;
  report.warp_size = properties.warpSize;
  report.max_pitch_bytes = properties.memPitch;
  report.texture_alignment_bytes = properties.textureAlignment;
  report.max_threads_per_block = properties.maxThreadsPerBlock;
  for (int axis = 0; axis < 3; ++axis) {
    report.max_block_size[axis] = properties.maxThreadsDim[axis];
    report.max_grid_size[axis] = properties.maxGridSize[axis];
  }
  report.overlaps_copies = properties.asyncEngineCount > 0;
  report.integrated = properties.integrated != 0;
  // END SOLUTION

  // TODO(2): Fill in part 2. CUDA 13 has removed these from the properties, so ask for each as
  // an attribute, which works in CUDA 12 too.
  // BEGIN SOLUTION
  int timeout = 0;
  cudaDeviceGetAttribute(&report.clock_khz, cudaDevAttrClockRate, device);
  cudaDeviceGetAttribute(&report.memory_clock_khz, cudaDevAttrMemoryClockRate, device);
  cudaDeviceGetAttribute(&timeout, cudaDevAttrKernelExecTimeout, device);
  report.kernel_timeout = timeout != 0;
  // END SOLUTION

  // TODO(3): Work out part 3. The numbers on the way are too big for an int.
  // BEGIN SOLUTION
  report.cuda_cores = report.sm_count * cores_per_sm(report.compute_major, report.compute_minor);
  // Memory moves data twice in each cycle, and a multiply-add counts as two operations.
  report.peak_gb_per_second = 2.0 * report.memory_clock_khz * (report.memory_bus_bits / 8.0) / 1e6;
  report.peak_fp32_gflops = 2.0 * report.cuda_cores * report.clock_khz / 1e6;
  // END SOLUTION

  return report;
}

std::vector<DeviceReport> describe_all_devices() {
  std::vector<DeviceReport> reports;
  // TODO(4): Describe every GPU of this computer.
  // BEGIN SOLUTION
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) return reports;
  for (int device = 0; device < count; ++device) {
    reports.push_back(describe_device(device));
  }
  // END SOLUTION
  return reports;
}
