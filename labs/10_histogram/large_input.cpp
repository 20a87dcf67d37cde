// Runs your kernels on enough data to fill a GPU: scripts/lab profile 10

#include <cuda_runtime_api.h>

#include <random>
#include <vector>

#include "../support/demonstration.h"
#include "../support/device_array.h"
#include "histogram.h"

using namespace course;

namespace {

constexpr std::size_t kLength = 5'000'000;

std::vector<unsigned char> random_bytes() {
  std::vector<unsigned char> bytes(kLength);
  std::mt19937 generator(1);  // A fixed seed gives the same counts in every run.
  for (unsigned char& byte : bytes) {
    byte = generator() % kBins;
  }
  return bytes;
}

void count_twice() {
  const DeviceArray bytes(random_bytes());
  const DeviceArray<unsigned> bins(kBins);
  launch_histogram_global(bytes.data(), kLength, bins.data());
  launch_histogram(bytes.data(), kLength, bins.data());
  require(cudaDeviceSynchronize());
}

}  // namespace

int main() { return run_demonstration(count_twice); }
