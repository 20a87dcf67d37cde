// Wrong on purpose: it expects a transform and its inverse to give the input back.

#include <cufft.h>

#include <cstdio>
#include <vector>

#include "../support/device_array.h"
#include "fft_plan.h"

int main() {
  const course::DeviceArray<float> sound(std::vector<float>{2, 4, 6, 8});
  const course::DeviceArray<cufftComplex> spectrum(3);
  const course::FftPlan forward(4, CUFFT_R2C);
  const course::FftPlan inverse(4, CUFFT_C2R);
  course::require(cufftExecR2C(forward.get(), sound.data(), spectrum.data()));
  course::require(cufftExecC2R(inverse.get(), spectrum.data(), sound.data()));

  const std::vector<float> back = sound.download();
  std::printf("there and back: %.1f %.1f %.1f %.1f\n", back[0], back[1], back[2], back[3]);
}
