// kind: shared-race
// The reduction trusts the lanes of a warp to run in lock step and has no __syncwarp between its
// rounds.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void sum_per_warp(const int* in, int* sums) {
  __shared__ volatile int part[32];
  int lane = threadIdx.x;
  part[lane] = in[blockIdx.x * 32 + lane];
  __syncthreads();
  for (int gap = 16; gap > 0; gap /= 2) {
    if (lane < gap) part[lane] = part[lane] + part[lane + gap];  // <- here
#ifdef FIXED
    __syncwarp();
#else
      // volatile is assumed to be enough inside one warp
#endif
  }
  if (lane == 0) sums[blockIdx.x] = part[0];
}

int main() {
  const int n = 1024, warps = n / 32;
  std::vector<int> in(n), sums(warps);
  for (int i = 0; i < n; i++)
    in[i] = i % 32;
  int *d_in, *d_sums;
  cudaMalloc(&d_in, n * sizeof(int));
  cudaMalloc(&d_sums, warps * sizeof(int));
  cudaMemcpy(d_in, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  sum_per_warp<<<warps, 32>>>(d_in, d_sums);
  cudaMemcpy(sums.data(), d_sums, warps * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_in);
  cudaFree(d_sums);
  bool ok = true;
  for (int s : sums)
    ok = ok && s == 31 * 32 / 2;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
