// kind: unsynchronized-timing
// A CPU clock is stopped straight after the launch, so it measures queueing the kernel and not
// running it.
#include <cuda_runtime.h>

#include <chrono>
#include <cstdio>

__global__ void scramble(unsigned* out, int rounds) {
  unsigned x = threadIdx.x + 1;
  for (int r = 0; r < rounds; r++)
    x = (x ^ (x >> 7)) * 2654435761u;
  out[threadIdx.x] = x;
}

int main() {
  using Clock = std::chrono::steady_clock;
  unsigned* d;
  cudaMalloc(&d, 32 * sizeof(unsigned));
  scramble<<<1, 32>>>(d, 1);  // warm-up
  cudaDeviceSynchronize();
  Clock::time_point start = Clock::now();
  scramble<<<1, 32>>>(d, 1000000);
#ifdef FIXED
  cudaDeviceSynchronize();
#endif
  Clock::duration measured = Clock::now() - start;  // <- here
  cudaDeviceSynchronize();
  Clock::duration whole = Clock::now() - start;
  cudaFree(d);
  bool ok = 2 * measured > whole;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
