// kind: wrong-result
// The kernel steps from row to row by the width although cudaMallocPitch padded the rows.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void gradient(int* image, size_t pitch, int width) {
  int x = threadIdx.x, y = blockIdx.x;
#ifdef FIXED
  int* row = (int*)((char*)image + y * pitch);
#else
  int* row = image + y * width;  // <- here
#endif
  if (x < width) row[x] = x + y;
}

int main() {
  const int width = 100, height = 50;
  const size_t row_bytes = width * sizeof(int);
  std::vector<int> h(width * height);
  int* d;
  size_t pitch;
  cudaMallocPitch(&d, &pitch, row_bytes, height);
  cudaMemset(d, 0, pitch * height);
  gradient<<<height, 128>>>(d, pitch, width);
  cudaMemcpy2D(h.data(), row_bytes, d, pitch, row_bytes, height, cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = true;
  for (int i = 0; i < width * height; i++)
    ok = ok && h[i] == i % width + i / width;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
