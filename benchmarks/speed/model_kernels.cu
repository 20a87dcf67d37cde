// Two kernels of a language model, for timing the simulator. Takes "matvec" or "softmax", and
// prints the kernel's seconds and the process's peak MiB.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <sys/resource.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

constexpr int kRows = 16384;  // a warp to each
constexpr int kPairs = 288;   // of weights in a row
constexpr int kBlock = 256;

__global__ void matvec(const nv_bfloat162* weights, const float2* x, float* y) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  const int lane = threadIdx.x % 32;
  float sum = 0;
  for (int pair = lane; pair < kPairs; pair += 32) {
    const float2 weight = __bfloat1622float2(weights[row * kPairs + pair]);
    const float2 value = x[pair];
    sum += weight.x * value.x + weight.y * value.y;
  }
  for (int distance = 16; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(~0U, sum, distance);
  }
  if (lane == 0) y[row] = sum;
}

__global__ void softmax(const float2* in, float2* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const half2 x = __hfma2(__float22half2_rn(in[i]), __float2half2_rn(0.5F), __float2half2_rn(1));
  float top = fmaxf(__low2float(x), __high2float(x));
  for (int mask = 16; mask > 0; mask /= 2) {
    top = fmaxf(top, __shfl_xor_sync(~0U, top, mask));
  }
  const float2 shifted = __half22float2(__hsub2(x, __float2half2_rn(top)));
  const float2 powers = {__expf(shifted.x), __expf(shifted.y)};
  float sum = powers.x + powers.y;
  for (int mask = 16; mask > 0; mask /= 2) {
    sum += __shfl_xor_sync(~0U, sum, mask);
  }
  out[i] = {__fdividef(powers.x, sum), __fdividef(powers.y, sum)};
}

template <typename T>
T* filled(int count, T value) {
  const std::vector<T> values(count, value);
  T* device = nullptr;
  cudaMalloc(&device, count * sizeof(T));
  cudaMemcpy(device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

int main(int argc, char** argv) {
  const bool is_matvec = argc > 1 && std::string(argv[1]) == "matvec";
  nv_bfloat162* weights = filled(is_matvec ? kRows * kPairs : 1, __float2bfloat162_rn(2));
  float2* in = filled(kRows * 32, float2{1, 3});
  float2* out = nullptr;
  cudaMalloc(&out, kRows * 32 * sizeof(float2));

  const auto start = std::chrono::steady_clock::now();
  if (is_matvec) {
    matvec<<<kRows * 32 / kBlock, kBlock>>>(weights, in, &out->x);
  } else {
    softmax<<<kRows * 32 / kBlock, kBlock>>>(in, out);
  }
  cudaDeviceSynchronize();
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  float first = 0;
  cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
  cudaDeviceReset();
  const float expected = is_matvec ? 8.0F * kPairs : 1 / (32 * (1 + std::exp(1.0F)));
  if (!(std::fabs(first / expected - 1) < 1e-4F)) return 1;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%.4f %ld\n", seconds.count(), usage.ru_maxrss / 1024);
}
