// kind: not-a-number
// Scores near 100 go into expf without their maximum taken off, so it overflows and the division
// gives NaN.
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <vector>

__global__ void softmax_rows(float* scores, int columns) {
  float* row = scores + threadIdx.x * columns;
  float shift = 0;
#ifdef FIXED
  shift = row[0];
  for (int c = 1; c < columns; c++)
    shift = fmaxf(shift, row[c]);
#endif
  float sum = 0;
  for (int c = 0; c < columns; c++) {
    row[c] = expf(row[c] - shift);  // <- here
    sum += row[c];
  }
  for (int c = 0; c < columns; c++)
    row[c] /= sum;
}

int main() {
  const int rows = 32, columns = 10;
  std::vector<float> h(rows * columns);
  for (int i = 0; i < rows * columns; i++)
    h[i] = 3.0f * (i / columns) + i % columns;
  float* d;
  cudaMalloc(&d, h.size() * sizeof(float));
  cudaMemcpy(d, h.data(), h.size() * sizeof(float), cudaMemcpyHostToDevice);
  softmax_rows<<<1, rows>>>(d, columns);
  cudaMemcpy(h.data(), d, h.size() * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = true;
  for (int r = 0; r < rows; r++)
    ok = ok && std::fabs(h[r * columns + columns - 1] - 0.63215f) < 1e-3f;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
