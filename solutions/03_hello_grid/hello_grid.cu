#include <cstdio>

#include "hello_grid.h"

__global__ void hello_2d() {
  // TODO(1): Work out this thread's row and column in the whole grid, and print
  // "hello from (row,col)" on a line of its own.
  // BEGIN SOLUTION
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned col = blockIdx.x * blockDim.x + threadIdx.x;
  printf("hello from (%u,%u)\n", row, col);
  // END SOLUTION
}

void hello_from_90_threads() {
  // TODO(2): Run hello_2d on a grid of (2,3) blocks of (3,5) threads, and wait until it is done.
  // BEGIN SOLUTION
  hello_2d<<<dim3(2, 3), dim3(3, 5)>>>();
  cudaDeviceSynchronize();
  // END SOLUTION
}

__global__ void hello_3d() {
  // TODO(3): The same in three dimensions: print "hello from (layer,row,col)".
  // BEGIN SOLUTION
  const unsigned layer = blockIdx.z * blockDim.z + threadIdx.z;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned col = blockIdx.x * blockDim.x + threadIdx.x;
  printf("hello from (%u,%u,%u)\n", layer, row, col);
  // END SOLUTION
}

void hello_from_any_grid(dim3 grid, dim3 block) {
  // TODO(4): Run hello_3d in the shape that the caller asks for, and wait until it is done.
  // BEGIN SOLUTION
  hello_3d<<<grid, block>>>();
  cudaDeviceSynchronize();
  // END SOLUTION
}
