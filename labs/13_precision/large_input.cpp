// Runs your kernels on enough data to fill a GPU: scripts/lab profile 13

#include <cuda_runtime_api.h>

#include <vector>

#include "../support/demonstration.h"
#include "../support/device_array.h"
#include "precision.h"

using namespace course;

namespace {

constexpr int kRows = 32;
constexpr int kColumns = 1 << 16;

void sum_and_swing() {
  for (const auto launch : {launch_sum_plainly, launch_sum_in_double, launch_sum_carefully}) {
    const DeviceArray table(std::vector<float>(std::size_t{kRows} * kColumns, 0.1F));
    const DeviceArray<float> sums(kColumns);
    launch(table.data(), kRows, kColumns, sums.data());
    require(cudaDeviceSynchronize());
  }
  const DeviceArray angles(std::vector<float>(kColumns, 0.5F));
  const DeviceArray speeds(std::vector<float>(kColumns, 2.0F));
  const DeviceArray<float> energies(kColumns);
  launch_pendulum_energy(angles.data(), speeds.data(), 1.0F, 1.0F, energies.data(), kColumns);
  require(cudaDeviceSynchronize());
}

}  // namespace

int main() { return run_demonstration(sum_and_swing); }
