// The program that browser/debugger.js steps through, and whose lines debug_test.cpp names.
#include <cstdio>

__device__ float& own_element(float* data) { return data[blockIdx.x * 64 + threadIdx.x]; }
__global__ void fill(float* data) { own_element(data) = threadIdx.x + 0.5F; }

__device__ float halve(float value) {
  return value / 2;  // <b>Not bold</b> </script>
}

__global__ void reverse(const float* in, float* out) {
  __shared__ float tile[64];
  const int t = threadIdx.x;
  const float* mine = in + blockIdx.x * 64 + t;
  tile[t] = *mine;
  __syncthreads();
  float total = 0;
  for (int k = 0; k < 2; ++k) {
    [[maybe_unused]] float extra;
    if (t % 2 == k) extra = 100;
    if (t < 8) {
      total += halve(tile[63 - t]);
    }
  }
  out[blockIdx.x * 64 + t] = total;
}

template <typename Element>
__global__ void clash(Element* out) {
  const bool is_rival = blockIdx.x == 70 && threadIdx.x == 3;
  if (is_rival) out[0] = 1;
  if (blockIdx.x == 90 && threadIdx.x == 37) out[1] = out[0];
}

__global__ void count(int* out, int laps) {
  int sum = 0;
  for (int lap = 0; lap < laps; ++lap) {
    sum += lap * threadIdx.x;
  }
  out[threadIdx.x] = sum;
}

struct i {};  // As HTML, a name with this in it would be in italics.

template <typename Tag>
__global__ void named() {}

// nvcc makes the 1 of the braces apart from them, and gives it the line of the first 1.
__global__ void share_constants(float* out) {
  float scale = 1;
  scale += 6;
  const float weights[2] = {1, 0};
  *out = scale * weights[threadIdx.x];
}

int main(int argc, char** /*argv*/) {
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, 128 * sizeof(float));
  cudaMalloc(&out, 128 * sizeof(float));
  std::puts("<i>Not italic</i>");
  if (argc > 2) {
    share_constants<<<1, 1>>>(out);
  } else if (argc > 1) {
    count<<<1, 64>>>(reinterpret_cast<int*>(out), 50000);
  } else {
    fill<<<2, 64>>>(in);
    reverse<<<2, 64>>>(in, out);
    clash<<<100, 64>>>(out);
    named<i><<<1, 1>>>();
  }
  cudaFree(in);
  cudaFree(out);
}
