// kind: none
// Nothing is wrong: the whole buffer is copied back, but the host reads only the part that the
// kernel wrote.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <vector>

__global__ void keep_multiples(int* kept, int* count, int divisor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i % divisor == 0) kept[atomicAdd(count, 1)] = i;
}

int main() {
  const int n = 9000;
  std::vector<int> h(n);
  int *d_kept, *d_count, count = 0;
  cudaMalloc(&d_kept, n * sizeof(int));
  cudaMalloc(&d_count, sizeof(int));
  cudaMemset(d_count, 0, sizeof(int));
  keep_multiples<<<(n + 255) / 256, 256>>>(d_kept, d_count, 9, n);
  cudaMemcpy(&count, d_count, sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpy(h.data(), d_kept, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_kept);
  cudaFree(d_count);
  bool ok = count == n / 9;
  if (ok) std::sort(h.begin(), h.begin() + count);
  for (int k = 0; ok && k < count; k++)
    ok = h[k] == 9 * k;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
