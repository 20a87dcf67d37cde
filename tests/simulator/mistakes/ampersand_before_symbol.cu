// kind: bad-copy
// cudaMemcpyToSymbol is given the variable's address instead of the variable, so it finds no such
// symbol and copies nothing.
#include <cuda_runtime.h>

#include <cstdio>

struct Line {
  int slope, offset;
};
__constant__ Line line;

__global__ void evaluate(int* y) { y[threadIdx.x] = line.slope * threadIdx.x + line.offset; }

int main() {
  Line h = {3, 11};
#ifdef FIXED
  cudaMemcpyToSymbol(line, &h, sizeof(h));
#else
  cudaMemcpyToSymbol(&line, &h, sizeof(h));  // <- here
#endif
  int *d_y, y[32] = {};
  cudaMalloc(&d_y, sizeof(y));
  evaluate<<<1, 32>>>(d_y);
  cudaMemcpy(y, d_y, sizeof(y), cudaMemcpyDeviceToHost);
  cudaFree(d_y);
  bool ok = true;
  for (int x = 0; x < 32; x++)
    ok = ok && y[x] == 3 * x + 11;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
