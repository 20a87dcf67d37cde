// On a GPU, times both of your convolutions with ever longer filters. On the simulator, shows a
// small one: scripts/lab run 17

#include <cmath>
#include <cstdio>
#include <exception>
#include <vector>

#include "../support/demonstration.h"
#include "../support/device_array.h"
#include "../support/timing.h"
#include "convolution.h"

using namespace course;

namespace {

constexpr int kSignalLength = 1000000;

/// Prints how long `convolution` takes to make a moving average of a steady signal.
void print_time(Convolution* convolution, int filter_length) {
  if (convolution == nullptr) {
    std::printf(" %10s", "missing");
    return;
  }
  const DeviceArray signal(std::vector<float>(kSignalLength, 3.0F));
  const DeviceArray filter(std::vector<float>(filter_length, 1.0F / filter_length));
  const DeviceArray out(std::vector<float>(kSignalLength + filter_length - 1));
  const double time = median_time(
      gpu_microseconds, [&] { convolution->run(signal.data(), filter.data(), out.data()); });

  const bool is_right = std::abs(out.download()[kSignalLength - 1] - 3.0F) < 0.01F;
  if (is_right) {
    std::printf(" %10.1f", time);
  } else {
    std::printf(" %10s", "wrong");
  }
}

/// A part that is not written yet may throw, which must not hide the other part's time.
void print_time_of(decltype(plan_with_cufft) plan, int filter_length) {
  try {
    print_time(plan(kSignalLength, filter_length).get(), filter_length);
  } catch (const std::exception&) {
    std::printf(" %10s", "fails");
  }
}

void show_small_convolution() {
  const DeviceArray signal(std::vector<float>{4, 8, 2, 6});
  const DeviceArray filter(std::vector<float>{0.5F, 0.5F});
  const DeviceArray out(std::vector<float>(5));
  plan_with_cufft(4, 2)->run(signal.data(), filter.data(), out.data());
  std::printf("4 8 2 6 convolved with 0.5 0.5, by cuFFT:");
  for (const float value : out.download()) {
    std::printf(" %.1f", value);
  }
  std::puts("");
}

void demonstrate() {
  if (is_simulated()) {
    show_small_convolution();
    std::puts("cuDNN and the times need a GPU; the lesson has a GPU's times.");
    return;
  }
  std::printf("A signal of %d samples on %s, in microseconds\n", kSignalLength, gpu_name().c_str());
  std::printf("%10s %10s %10s\n", "filter", "cuFFT", "cuDNN");
  for (const int filter_length : {3, 31, 301, 3001}) {
    std::printf("%10d", filter_length);
    print_time_of(plan_with_cufft, filter_length);
    print_time_of(plan_with_cudnn, filter_length);
    std::puts("");
  }
  std::puts("\nIf a column has words for times, `scripts/lab check 17` says why.");
}

}  // namespace

int main() { return run_demonstration(demonstrate); }
