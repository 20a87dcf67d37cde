// kind: none
// Nothing is wrong: -INFINITY masks scores, a sigmoid's expf overflows harmlessly, and log(0) and a
// NaN marker are stored on purpose.
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>

const int kN = 32;

__global__ void mask_future(float* scores) {
  int row = blockIdx.x, column = threadIdx.x;
  scores[row * kN + column] = column <= row ? 500.0f : -INFINITY;
}

__global__ void softmax_rows(float* scores) {
  float* row = scores + threadIdx.x * kN;
  float top = -INFINITY, sum = 0;
  for (int c = 0; c < kN; c++)
    top = fmaxf(top, row[c]);
  for (int c = 0; c < kN; c++)
    sum += expf(row[c] - top);
  for (int c = 0; c < kN; c++)
    row[c] = expf(row[c] - top) / sum;
}

__global__ void edge_values(const float* weights, float* out, float very_negative) {
  float masked = weights[1];                      // exactly zero
  out[0] = 1.0f / (1.0f + expf(-very_negative));  // infinity on the way, zero in the end
  out[1] = logf(masked);                          // the log-probability of what cannot happen
  out[2] = masked > 0 ? masked : nanf("");        // "no reading"
  out[3] = fminf(weights[0] / masked, 8.0f);      // a ray parallel to a wall never reaches it
}

int main() {
  float *d, *d_out, h[kN * kN], out[4];
  cudaMalloc(&d, sizeof(h));
  cudaMalloc(&d_out, sizeof(out));
  mask_future<<<kN, kN>>>(d);
  softmax_rows<<<1, kN>>>(d);
  edge_values<<<1, 1>>>(d, d_out, -200.0f);
  cudaMemcpy(h, d, sizeof(h), cudaMemcpyDeviceToHost);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  cudaFree(d);
  cudaFree(d_out);
  bool ok = out[0] == 0 && out[1] == -INFINITY && std::isnan(out[2]) && out[3] == 8;
  for (int r = 0; r < kN; r++)
    for (int c = 0; c < kN; c++)
      ok = ok && std::fabs(h[r * kN + c] - (c <= r ? 1.0f / (r + 1) : 0)) < 1e-5f;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
