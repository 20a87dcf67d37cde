// kind: shared-race
// Each round of the scan reads a neighbour's slot while that neighbour may be updating it.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

constexpr int N = 1024;

__global__ void running_total(int* v) {
  __shared__ int s[N];
  int t = threadIdx.x;
  s[t] = v[t];
  __syncthreads();
  for (int gap = 1; gap < N; gap *= 2) {
#ifdef FIXED
    int left = t >= gap ? s[t - gap] : 0;
    __syncthreads();
    s[t] += left;
#else
    if (t >= gap) s[t] += s[t - gap];  // <- here
#endif
    __syncthreads();
  }
  v[t] = s[t];
}

int main() {
  std::vector<int> h(N, 1);
  int* d;
  cudaMalloc(&d, N * sizeof(int));
  cudaMemcpy(d, h.data(), N * sizeof(int), cudaMemcpyHostToDevice);
  running_total<<<1, N>>>(d);
  cudaMemcpy(h.data(), d, N * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = true;
  for (int i = 0; i < N; i++)
    ok = ok && h[i] == i + 1;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
