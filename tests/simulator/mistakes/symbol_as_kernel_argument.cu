// kind: symbol-on-host
// The host passes a __device__ array to a kernel by name, which hands over the address of its
// host-side stand-in.
#include <cuda_runtime.h>

#include <cstdio>

__device__ int cubes[128];

__global__ void fill_cubes(int* table) {
  int i = threadIdx.x;
  table[i] = i * i * i;
}

int main() {
#ifdef FIXED
  int* table;
  cudaGetSymbolAddress((void**)&table, cubes);
  fill_cubes<<<1, 128>>>(table);
#else
  fill_cubes<<<1, 128>>>(cubes);  // <- here
#endif
  int h[128] = {};
  cudaMemcpyFromSymbol(h, cubes, sizeof(h));
  bool ok = true;
  for (int i = 0; i < 128; i++)
    ok = ok && h[i] == i * i * i;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
