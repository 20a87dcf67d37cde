// kind: none
// Nothing is wrong: one event orders the two streams and another tells the host when the result has
// arrived.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void fill(int* v) { v[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x; }
__global__ void twice(int* v) { v[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }

int main() {
  const int n = 8192;
  int *h, *d;
  cudaMallocHost(&h, n * sizeof(int));
  cudaMalloc(&d, n * sizeof(int));
  cudaStream_t producer, consumer;
  cudaStreamCreateWithFlags(&producer, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&consumer, cudaStreamNonBlocking);
  cudaEvent_t filled, copied;
  cudaEventCreate(&filled);
  cudaEventCreate(&copied);
  fill<<<n / 256, 256, 0, producer>>>(d);
  cudaEventRecord(filled, producer);
  cudaStreamWaitEvent(consumer, filled, 0);
  twice<<<n / 256, 256, 0, consumer>>>(d);
  cudaMemcpyAsync(h, d, n * sizeof(int), cudaMemcpyDeviceToHost, consumer);
  cudaEventRecord(copied, consumer);
  cudaEventSynchronize(copied);
  bool ok = true;
  for (int i = 0; i < n; i++)
    ok = ok && h[i] == 2 * (i % 256);
  cudaEventDestroy(filled);
  cudaEventDestroy(copied);
  cudaStreamDestroy(producer);
  cudaStreamDestroy(consumer);
  cudaFree(d);
  cudaFreeHost(h);
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
