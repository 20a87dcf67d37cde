// Runs your kernels on enough data to fill a GPU: scripts/lab profile 12

#include <cuda_runtime_api.h>

#include <vector>

#include "../support/demonstration.h"
#include "../support/device_array.h"
#include "matmul.h"

using namespace course;

namespace {

constexpr int kM = 512;
constexpr int kN = 512;
constexpr int kK = 128;

void multiply_twice() {
  for (const auto launch : {launch_matmul_naive, launch_matmul}) {
    const DeviceArray a(std::vector<float>(std::size_t{kM} * kK, 1.0F));
    const DeviceArray b(std::vector<float>(std::size_t{kK} * kN, 1.0F));
    const DeviceArray<float> c(std::size_t{kM} * kN);
    launch(a.data(), b.data(), c.data(), kM, kN, kK);
    require(cudaDeviceSynchronize());
  }
}

}  // namespace

int main() { return run_demonstration(multiply_twice); }
