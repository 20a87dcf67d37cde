// Kernels whose figures can be worked out by hand. The markup must stay text in the page.

#include <cstdio>

template <int kStride>
__global__ void gather(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[kStride * i] + 1;  // </script><img src="missing.png">
}

__global__ void square_often(double* values) {
  double x = values[blockIdx.x * blockDim.x + threadIdx.x];
  for (int i = 0; i < 16; ++i)
    x = x * x + 0.25;
  values[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

static __global__ void divide(float* values, float divisor) {
  float& x = values[blockIdx.x * blockDim.x + threadIdx.x];
  x = (x + 1) / 3 + x / divisor + (x + 2) / divisor;
}

int main(int argc, char** /*argv*/) {
  constexpr int kBlocks = 256;
  constexpr int kThreads = 256;
  constexpr size_t kBytes = kBlocks * kThreads * sizeof(float);
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, 8 * kBytes);
  cudaMalloc(&out, kBytes);
  cudaMemset(in, 0, 8 * kBytes);

  gather<8><<<1, kThreads>>>(in, out);
  gather<8><<<kBlocks, kThreads>>>(in, out);
  square_often<<<kBlocks, kThreads>>>(reinterpret_cast<double*>(in));
  divide<<<kBlocks, kThreads>>>(out, 7);
  std::puts("</script><b>done</b>");
  cudaFree(in);
  cudaFree(out);
  return argc - 1;
}
