// kind: out-of-bounds
// Row and column are swapped in the flat index, which runs past the end of a table that is wider
// than it is tall.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void times_table(int* table, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
#ifdef FIXED
  table[row * cols + col] = row * col;
#else
  table[col * cols + row] = row * col;  // <- here
#endif
}

int main() {
  const int rows = 40, cols = 100;
  std::vector<int> h(rows * cols);
  int* d;
  cudaMalloc(&d, h.size() * sizeof(int));
  dim3 block(16, 16), grid((cols + 15) / 16, (rows + 15) / 16);
  times_table<<<grid, block>>>(d, rows, cols);
  cudaMemcpy(h.data(), d, h.size() * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = true;
  for (int i = 0; i < rows * cols; i++)
    ok = ok && h[i] == (i / cols) * (i % cols);
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
