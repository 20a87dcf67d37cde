// kind: misaligned
// The samples start one float into the buffer, so reading them as float4 breaks 16-byte alignment.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void sum_fours(const float* samples, float* sums, int groups) {
  int g = blockIdx.x * blockDim.x + threadIdx.x;
  if (g >= groups) return;
#ifdef FIXED
  float4 q = {samples[4 * g], samples[4 * g + 1], samples[4 * g + 2], samples[4 * g + 3]};
#else
  float4 q = reinterpret_cast<const float4*>(samples)[g];  // <- here
#endif
  sums[g] = q.x + q.y + q.z + q.w;
}

int main() {
  const int groups = 1000, header = 1, n = header + 4 * groups;
  std::vector<float> record(n, 1.5f), sums(groups);
  float *d_record, *d_sums;
  cudaMalloc(&d_record, n * sizeof(float));
  cudaMalloc(&d_sums, groups * sizeof(float));
  cudaMemcpy(d_record, record.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  sum_fours<<<(groups + 255) / 256, 256>>>(d_record + header, d_sums, groups);
  cudaMemcpy(sums.data(), d_sums, groups * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d_record);
  cudaFree(d_sums);
  bool ok = true;
  for (float s : sums)
    ok = ok && s == 6.0f;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
