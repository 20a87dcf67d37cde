// The lesson's example: add an echo to a sound, by changing its spectrum.

#include <cuda_runtime.h>
#include <cufft.h>

#include <bit>
#include <cstdio>
#include <vector>

#include "../support/demonstration.h"
#include "../support/device_array.h"
#include "fft_plan.h"

using course::DeviceArray;
using course::require;

constexpr int kDelay = 2;  // In samples.
constexpr float kLoudness = 0.5F;

// The spectrum of the echo's filter, at one frequency of a transform of this length.
__device__ cufftComplex echo_factor(int frequency, int length) {
  const float half_turns = -2.0F * frequency * kDelay / length;
  return make_cuFloatComplex(1 + kLoudness * cospif(half_turns), kLoudness * sinpif(half_turns));
}

__global__ void add_echo(cufftComplex* spectrum, int frequencies, int length) {
  const int frequency = blockIdx.x * blockDim.x + threadIdx.x;
  if (frequency >= frequencies) return;
  const cufftComplex echoed = cuCmulf(spectrum[frequency], echo_factor(frequency, length));
  // The two transforms together multiply everything by the length.
  spectrum[frequency] = make_cuFloatComplex(echoed.x / length, echoed.y / length);
}

std::vector<float> with_echo(std::vector<float> sound) {
  const size_t outputs = sound.size() + kDelay;
  const int length = static_cast<int>(std::bit_ceil(outputs));
  const int frequencies = length / 2 + 1;
  sound.resize(length, 0.0F);

  const course::FftPlan forward(length, CUFFT_R2C);
  const course::FftPlan inverse(length, CUFFT_C2R);
  const DeviceArray<float> padded(sound);
  const DeviceArray<cufftComplex> spectrum(frequencies);
  const DeviceArray<float> result(length);

  require(cufftExecR2C(forward.get(), padded.data(), spectrum.data()));
  constexpr int kThreadsPerBlock = 256;
  const int blocks = (frequencies + kThreadsPerBlock - 1) / kThreadsPerBlock;
  add_echo<<<blocks, kThreadsPerBlock>>>(spectrum.data(), frequencies, length);
  require(cudaGetLastError());
  require(cufftExecC2R(inverse.get(), spectrum.data(), result.data()));

  std::vector<float> samples = result.download();
  samples.resize(outputs);  // The rest is padding.
  return samples;
}

int main() {
  return course::run_demonstration([] {
    const std::vector<float> samples = with_echo({2, 4, 6, 8});
    std::printf("with its echo:");
    for (const float sample : samples) {
      std::printf(" %.1f", sample);
    }
    std::printf("\n");
  });
}
