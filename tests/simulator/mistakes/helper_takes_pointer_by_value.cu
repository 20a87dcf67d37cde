// kind: bad-copy
// The helper allocates into its own copy of the pointer, so main copies to a pointer that is still
// null.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void double_all(int* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2;
}

#ifdef FIXED
void allocate(int*& p, int n) {
#else
void allocate(int* p, int n) {
#endif
  cudaMalloc(&p, n * sizeof(int));
}

int main() {
  const int n = 1000;
  std::vector<int> h(n, 21);
  int* d = nullptr;
  allocate(d, n);
  cudaMemcpy(d, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);  // <- here
  double_all<<<(n + 255) / 256, 256>>>(d, n);
  cudaMemcpy(h.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = true;
  for (int x : h)
    ok = ok && x == 42;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
