// Runs your kernels on enough data to fill a GPU: scripts/lab profile 08

#include <cuda_runtime_api.h>

#include <vector>

#include "../support/demonstration.h"
#include "../support/device_array.h"
#include "reduction.h"

using namespace course;

namespace {

constexpr int kLength = 1 << 22;

void sum_twice() {
  for (const auto launch : {launch_sum_tree, launch_sum}) {
    const DeviceArray values(std::vector<float>(kLength, 1.0F));
    const DeviceArray<float> total(1);
    launch(values.data(), kLength, total.data());
    require(cudaDeviceSynchronize());
  }
}

}  // namespace

int main() { return run_demonstration(sum_twice); }
