// Runs your kernels on enough data to fill a GPU: scripts/lab profile 07

#include <cuda_runtime_api.h>

#include <vector>

#include "../support/demonstration.h"
#include "../support/device_array.h"
#include "transpose.h"

using namespace course;

namespace {

constexpr int kSide = 1024;

void transpose_twice() {
  for (const auto launch : {launch_transpose_naive, launch_transpose}) {
    const DeviceArray in(std::vector<float>(std::size_t{kSide} * kSide, 1.0F));
    const DeviceArray<float> out(in.size());
    launch(in.data(), out.data(), kSide, kSide);
    require(cudaDeviceSynchronize());
  }
}

}  // namespace

int main() { return run_demonstration(transpose_twice); }
