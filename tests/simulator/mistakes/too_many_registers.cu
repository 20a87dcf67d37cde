// kind: bad-launch
// The kernel keeps 96 values in registers, so a block of 1024 threads needs more than the 65536
// that a block may have.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

const int kCells = 96;

__host__ __device__ inline unsigned stir(const unsigned* seed, int stride, int rounds) {
  unsigned cell[kCells];
  for (int c = 0; c < kCells; c++)
    cell[c] = seed[c * stride];
  for (int r = 0; r < rounds; r++) {
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
    for (int c = 0; c < kCells; c++)
      cell[c] = cell[c] * 33 ^ cell[(c + 41) % kCells];
  }
  unsigned sum = 0;
  for (int c = 0; c < kCells; c++)
    sum += cell[c];
  return sum;
}

__global__ void stir_all(const unsigned* seeds, unsigned* out, int n, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = stir(seeds + i, n, rounds);
}

int main() {
  const int n = 1024, rounds = 5;
  std::vector<unsigned> seeds(n * kCells), out(n);
  for (size_t i = 0; i < seeds.size(); i++)
    seeds[i] = i * 2654435761u;
  unsigned *d_seeds, *d_out;
  cudaMalloc(&d_seeds, seeds.size() * sizeof(unsigned));
  cudaMalloc(&d_out, n * sizeof(unsigned));
  cudaMemcpy(d_seeds, seeds.data(), seeds.size() * sizeof(unsigned), cudaMemcpyHostToDevice);
  cudaMemset(d_out, 0, n * sizeof(unsigned));
#ifdef FIXED
  const int threads = 256;
#else
  const int threads = 1024;
#endif
  stir_all<<<n / threads, threads>>>(d_seeds, d_out, n, rounds);  // <- here
  cudaMemcpy(out.data(), d_out, n * sizeof(unsigned), cudaMemcpyDeviceToHost);
  cudaFree(d_seeds);
  cudaFree(d_out);
  bool ok = true;
  for (int i = 0; i < n; i++)
    ok = ok && out[i] == stir(seeds.data() + i, n, rounds);
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
