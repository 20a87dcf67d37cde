// kind: bad-launch
// A block of 32 by 64 has 2048 threads, twice the limit, so the launch is refused.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void invert(unsigned char* image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] = 255 - image[y * width + x];
}

int main() {
  const int width = 256, height = 128;
  std::vector<unsigned char> h(width * height, 55);
  unsigned char* d;
  cudaMalloc(&d, h.size());
  cudaMemcpy(d, h.data(), h.size(), cudaMemcpyHostToDevice);
#ifdef FIXED
  dim3 block(32, 8);
#else
  dim3 block(32, 64);
#endif
  dim3 grid(width / block.x, height / block.y);
  invert<<<grid, block>>>(d, width, height);  // <- here
  cudaMemcpy(h.data(), d, h.size(), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = true;
  for (unsigned char p : h)
    ok = ok && p == 200;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
