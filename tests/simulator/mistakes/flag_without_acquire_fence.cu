// kind: global-race
// The writer fences before it raises the flag, but the reader does not fence after seeing it, so it
// may read a stale copy.
#include <cuda_runtime.h>

#include <cstdio>

__device__ int stage = 0;

// box[0] is the message. box[1] never changes, and reading it brings the old box[0] into the
// reader's L1 cache.
__global__ void hand_over(int* box, int* received) {
  if (blockIdx.x == 0) {
    while (atomicAdd(&stage, 0) != 1) {
    }
    box[0] = 42;  // <- here
    __threadfence();
    atomicExch(&stage, 2);
  } else {
    atomicExch(&stage, box[1]);
    while (atomicAdd(&stage, 0) != 2) {
    }
#ifdef FIXED
    __threadfence();
#else
    // seeing the flag is assumed to be enough
#endif
    *received = box[0];  // <- here
  }
}

int main() {
  const int start[2] = {0, 1};
  int *d_box, *d_received, received = 0;
  cudaMalloc(&d_box, sizeof start);
  cudaMalloc(&d_received, sizeof(int));
  cudaMemcpy(d_box, start, sizeof start, cudaMemcpyHostToDevice);
  hand_over<<<2, 1>>>(d_box, d_received);
  cudaMemcpy(&received, d_received, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_box);
  cudaFree(d_received);
  bool ok = received == 42;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
