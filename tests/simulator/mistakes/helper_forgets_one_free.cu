// kind: leak
// The helper frees its big buffer but forgets the small one that holds the count.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void count_above(const int* v, int limit, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && v[i] > limit) atomicAdd(count, 1);
}

int how_many_above(const std::vector<int>& v, int limit) {
  int n = v.size(), count = 0, *d_v, *d_count;
  cudaMalloc(&d_v, n * sizeof(int));
  cudaMalloc(&d_count, sizeof(int));  // <- here
  cudaMemcpy(d_v, v.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(d_count, 0, sizeof(int));
  count_above<<<(n + 255) / 256, 256>>>(d_v, limit, d_count, n);
  cudaMemcpy(&count, d_count, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_v);
#ifdef FIXED
  cudaFree(d_count);
#else
  // d_count goes out of scope
#endif
  return count;
}

int main() {
  std::vector<int> v(1000);
  for (int i = 0; i < 1000; i++)
    v[i] = i + 1;
  bool ok = how_many_above(v, 900) == 100 && how_many_above(v, 250) == 750;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
