// Prints your report on each GPU: scripts/lab run 02

#include <cstdio>
#include <cstdlib>

#include "device_query.h"

namespace {

const char* yes_or_no(bool answer) { return answer ? "yes" : "no"; }

void print_shape(const char* label, const std::array<int, 3>& size) {
  std::printf("  %-23s %d x %d x %d\n", label, size[0], size[1], size[2]);
}

void print(const DeviceReport& report) {
  constexpr double kBytesPerGib = 1024.0 * 1024.0 * 1024.0;
  const double global_gib = static_cast<double>(report.global_memory_bytes) / kBytesPerGib;

  std::printf("  Compute capability      %d.%d\n", report.compute_major, report.compute_minor);
  std::printf("  SMs                     %d\n", report.sm_count);
  std::printf("  CUDA cores              %d\n", report.cuda_cores);
  std::printf("  Clock                   %d MHz\n", report.clock_khz / 1000);
  std::printf("  Peak FP32 rate          %.0f GFLOP/s\n", report.peak_fp32_gflops);
  std::printf("  Memory clock            %d MHz\n", report.memory_clock_khz / 1000);
  std::printf("  Memory bus              %d bits\n", report.memory_bus_bits);
  std::printf("  Peak bandwidth          %.0f GB/s\n", report.peak_gb_per_second);
  std::printf("  Global memory           %.1f GiB\n", global_gib);
  std::printf("  Shared memory a block   %zu bytes\n", report.shared_bytes_per_block);
  std::printf("  Constant memory         %zu bytes\n", report.constant_memory_bytes);
  std::printf("  Registers a block       %d\n", report.registers_per_block);
  std::printf("  Warp size               %d threads\n", report.warp_size);
  std::printf("  Largest pitch           %zu bytes\n", report.max_pitch_bytes);
  std::printf("  Texture alignment       %zu bytes\n", report.texture_alignment_bytes);
  std::printf("  Most threads a block    %d\n", report.max_threads_per_block);
  print_shape("Largest block", report.max_block_size);
  print_shape("Largest grid", report.max_grid_size);
  std::printf("  Copies overlap kernels  %s\n", yes_or_no(report.overlaps_copies));
  std::printf("  Kernel timeout          %s\n", yes_or_no(report.kernel_timeout));
  std::printf("  Integrated              %s\n", yes_or_no(report.integrated));
}

}  // namespace

int main() {
  if (std::getenv("CUDALABS_SIMULATED") != nullptr) {
    std::puts("This describes the simulator's GPU, not one in your computer.\n");
  }
  const std::vector<DeviceReport> reports = describe_all_devices();
  if (reports.empty()) {
    std::puts("describe_all_devices() found no GPU. Is TODO(4) done?");
    return EXIT_FAILURE;
  }
  for (std::size_t device = 0; device < reports.size(); ++device) {
    std::printf("Device %zu: %s\n", device, reports[device].name.c_str());
    print(reports[device]);
  }
}
