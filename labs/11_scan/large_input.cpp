// Runs your kernels on enough data to fill a GPU: scripts/lab profile 11

#include <cuda_runtime_api.h>

#include <vector>

#include "../support/demonstration.h"
#include "../support/device_array.h"
#include "scan.h"

using namespace course;

namespace {

constexpr int kLength = 1 << 21;

void scan_ones() {
  const DeviceArray in(std::vector<float>(kLength, 1.0F));
  const DeviceArray<float> out(kLength);
  const DeviceArray<float> scratch(scan_scratch_floats(kLength));
  launch_scan(in.data(), out.data(), kLength, scratch.data());
  require(cudaDeviceSynchronize());
}

}  // namespace

int main() { return run_demonstration(scan_ones); }
