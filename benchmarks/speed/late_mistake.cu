// The debugger's worst case. Its mistake is in the last block, so it is run twice, and that block
// takes more steps than a recording has room for.

constexpr int kBlocks = 128;
constexpr int kBlock = 256;

__global__ void iterate(float* values, int laps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value = i;
  for (int lap = 0; lap < laps; ++lap) {
    value = value * 0.999F + lap;
    values[i] = value;
  }
  if (i == kBlocks * kBlock - 1) values[i + 1] = value;
}

int main() {
  float* values = nullptr;
  cudaMalloc(&values, kBlocks * kBlock * sizeof(float));
  iterate<<<kBlocks, kBlock>>>(values, 2000);
  cudaFree(values);
}
