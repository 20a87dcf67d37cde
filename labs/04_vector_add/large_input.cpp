// Runs your kernel on enough data to fill a GPU: scripts/lab profile 04

#include <cuda_runtime_api.h>

#include <vector>

#include "../support/demonstration.h"
#include "../support/device_array.h"
#include "vector_add.h"

using namespace course;

namespace {

constexpr int kLength = 1 << 22;

void add_vectors() {
  const DeviceArray a(std::vector<float>(kLength, 1.0F));
  const DeviceArray b(std::vector<float>(kLength, 2.0F));
  const DeviceArray<float> sum(kLength);
  launch_add(a.data(), b.data(), sum.data(), kLength);
  require(cudaDeviceSynchronize());
}

}  // namespace

int main() { return run_demonstration(add_vectors); }
