// kind: missing-sync
// The second kernel needs the first one's output but runs in another stream with no event between
// them.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__host__ __device__ unsigned stir(unsigned x, int rounds) {
  for (int r = 0; r < rounds; r++)
    x = (x ^ (x >> 7)) * 31u + 1u;
  return x;
}

__global__ void stir_all(const unsigned* in, unsigned* out, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = stir(in[i], rounds);  // <- here
}

int main() {
  const int n = 1024, rounds = 5000;
  unsigned* d;  // three arrays in a row: input, middle, output
  cudaMalloc(&d, 3 * n * sizeof(unsigned));
  cudaMemset(d, 0, 3 * n * sizeof(unsigned));
  cudaStream_t first, second;
  cudaEvent_t ready;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEventCreate(&ready);
  cudaDeviceSynchronize();
  stir_all<<<n / 256, 256, 0, first>>>(d, d + n, rounds);  // <- here
#ifdef FIXED
  cudaEventRecord(ready, first);
  cudaStreamWaitEvent(second, ready, 0);
#else
  // launch order is assumed to be running order
#endif
  stir_all<<<n / 256, 256, 0, second>>>(d + n, d + 2 * n, 1);  // <- here
  cudaDeviceSynchronize();
  std::vector<unsigned> h(n);
  cudaMemcpy(h.data(), d + 2 * n, n * sizeof(unsigned), cudaMemcpyDeviceToHost);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
  cudaEventDestroy(ready);
  cudaFree(d);
  bool ok = h == std::vector<unsigned>(n, stir(0, rounds + 1));
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
