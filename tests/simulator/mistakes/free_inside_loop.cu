// kind: use-after-free
// The input is freed inside the loop, so the second pass reads memory that has been given back.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void deposit(int* balance, const int* amount, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) balance[i] += amount[i];  // <- here
}

int main() {
  const int n = 4000, months = 2;
  std::vector<int> h(n, 50);
  int *d_balance, *d_amount;
  cudaMalloc(&d_balance, n * sizeof(int));
  cudaMalloc(&d_amount, n * sizeof(int));
  cudaMemset(d_balance, 0, n * sizeof(int));
  cudaMemcpy(d_amount, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  for (int m = 0; m < months; m++) {
    deposit<<<(n + 255) / 256, 256>>>(d_balance, d_amount, n);
    cudaDeviceSynchronize();
#ifdef FIXED
  }
  cudaFree(d_amount);
#else
    cudaFree(d_amount);
  }
#endif
  cudaMemcpy(h.data(), d_balance, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_balance);
  bool ok = true;
  for (int x : h)
    ok = ok && x == 50 * months;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
