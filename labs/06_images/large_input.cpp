// Runs your kernels on enough data to fill a GPU: scripts/lab profile 06

#include <cuda_runtime_api.h>

#include <vector>

#include "../support/demonstration.h"
#include "../support/device_array.h"
#include "images.h"

using namespace course;

namespace {

constexpr int kWidth = 1024;
constexpr int kHeight = 512;
constexpr int kRadius = 2;

void process_image() {
  const std::vector<Rgb> colour(std::size_t{kWidth} * kHeight, Rgb{200, 100, 50});
  const DeviceArray device_colour(colour);
  const DeviceArray<Level> grey(colour.size());
  const DeviceArray<Level> blurred(colour.size());
  const Image<Level> grey_image = {grey.data(), kWidth, kWidth, kHeight};
  launch_greyscale({device_colour.data(), kWidth * sizeof(Rgb), kWidth, kHeight}, grey_image);
  launch_blur(grey_image, {blurred.data(), kWidth, kWidth, kHeight}, kRadius);
  require(cudaDeviceSynchronize());
}

}  // namespace

int main() { return run_demonstration(process_image); }
