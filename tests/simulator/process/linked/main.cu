// With library.cu, a program whose device code is in two files.
#include <cstdio>

extern __constant__ int base;
__device__ int add_base(int value);
static __device__ int own_value() { return 1; }

__global__ void print_sum() { printf("%d %d\n", add_base(own_value()), base); }
__global__ void launch_another() { print_sum<<<1, 1>>>(); }

int main(int argc, char** /*argv*/) {
  if (argc > 1) launch_another<<<1, 1>>>();
  const int hundred = 100;
  cudaMemcpyToSymbol(base, &hundred, sizeof hundred);
  print_sum<<<1, 1>>>();
  cudaDeviceSynchronize();
}
