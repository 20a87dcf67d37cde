// Three typical kernels, for timing the simulator. kernels.cl has the same in OpenCL.
#include "workload.h"

__global__ void vecadd(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

__global__ void matmul(const float* a, const float* b, float* c, int n) {
  __shared__ float tile_a[kTile][kTile];
  __shared__ float tile_b[kTile][kTile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int column = blockIdx.x * kTile + x;
  const int row = blockIdx.y * kTile + y;
  float sum = 0;
  for (int start = 0; start < n; start += kTile) {
    tile_a[y][x] = a[row * n + start + x];
    tile_b[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) {
      sum += tile_a[y][k] * tile_b[k][x];
    }
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void reduce(const float* a, float* c, int n) {
  __shared__ float part[kBlock];
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? a[i] : 0;
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) part[t] += part[t + half];
    __syncthreads();
  }
  if (t == 0) c[blockIdx.x] = part[0];
}

float* upload(const std::vector<float>& values) {
  float* device = nullptr;
  cudaMalloc(&device, values.size() * sizeof(float));
  cudaMemcpy(device, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
  return device;
}

int main(int argc, char** argv) {
  Workload work(argc, argv);
  const int n = work.n;
  float* a = upload(work.a);
  float* b = upload(work.b);
  float* c = nullptr;
  cudaMalloc(&c, work.result.size() * sizeof(float));
  work.time([&] {
    if (work.name == "vecadd") vecadd<<<n / kBlock, kBlock>>>(a, b, c, n);
    if (work.name == "matmul")
      matmul<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile)>>>(a, b, c, n);
    if (work.name == "reduce") reduce<<<n / kBlock, kBlock>>>(a, c, n);
    cudaDeviceSynchronize();
  });
  cudaMemcpy(work.result.data(), c, work.result.size() * sizeof(float), cudaMemcpyDeviceToHost);
  for (float* buffer : {a, b, c}) {
    cudaFree(buffer);
  }
  return work.report();
}
