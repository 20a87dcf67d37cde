// One launch for each kind of picture. picture.js says what each must show.

#include <cstdio>

__global__ void spread(float* out) {
  out[(blockIdx.x * blockDim.x + threadIdx.x) * 2] = 1;  // <b>Not bold</b> </script>
}

__global__ void collide(float* out) { out[threadIdx.x / 2] = 1; }

__global__ void idle() {}

__global__ void rotate(const float* in, float* out) {
  __shared__ float tile[64];
  tile[threadIdx.x * 2] = in[threadIdx.x];
  __syncthreads();
  out[blockIdx.x * 32 + threadIdx.x] = tile[0];
}

__global__ void number(int* matrix, int height, int width) {
  if (threadIdx.x < height * width) matrix[threadIdx.x] = -static_cast<int>(threadIdx.x);
}

int main() {
  float* in = nullptr;
  float* out = nullptr;
  float* small = nullptr;
  int* matrix = nullptr;
  cudaMalloc(&in, 32 * sizeof(float));
  cudaMalloc(&out, 64 * sizeof(float));
  cudaMalloc(&small, 14 * sizeof(float));
  cudaMalloc(&matrix, 3 * 7 * sizeof(int));
  cudaMemset(in, 0, 32 * sizeof(float));
  std::puts("<i>Not italic</i>");

  idle<<<dim3(2, 2), dim3(8, 5)>>>();
  rotate<<<2, 32>>>(in, out);
  number<<<1, 32>>>(matrix, 3, 7);
  collide<<<1, 4>>>(out);
  spread<<<2, 4>>>(small);
  cudaDeviceSynchronize();
  return 3;
}
