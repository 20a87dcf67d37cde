// Practice for lab 06: write the body of each kernel, in order. The grader launches them, as the
// comments say. A pixel is an int here, and an image is stored row after row.
//
//   scripts/lab practice 06

#include <cuda_runtime.h>

#include <cstddef>

// Launched as <<<dim3(2, 2), dim3(3, 2)>>>. The images are 6 wide and 4 high, with no padding.
__global__ void invert(const int* in, int* out, int width) {
  // TODO(1): Each pixel of `out` is 255 minus that of `in`. Give each thread one pixel.
  // BEGIN SOLUTION
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * width + x] = 255 - in[y * width + x];
  // END SOLUTION
}

// Launched as <<<dim3(2, 2), dim3(3, 2)>>>. The images are 5 wide and 3 high, with no padding.
__global__ void brighten(const int* in, int* out, int width, int height) {
  // TODO(2): Add 100 to each pixel. The grid reaches past two edges of the image.
  // BEGIN SOLUTION
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = in[y * width + x] + 100;
  // END SOLUTION
}

// Launched as <<<dim3(2, 2), dim3(3, 2)>>>. The image is 5 wide and 3 high. Its pitch is 32 bytes,
// so 3 ints of padding follow each row.
__global__ void double_pitched(int* image, std::size_t pitch, int width, int height) {
  // TODO(3): Double each pixel where it is, and leave the padding alone.
  // BEGIN SOLUTION
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  char* const row_start = reinterpret_cast<char*>(image) + y * pitch;
  reinterpret_cast<int*>(row_start)[x] *= 2;
  // END SOLUTION
}

// Launched as <<<dim3(2, 2), dim3(3, 2)>>>. The images are 5 wide and 3 high, with no padding.
__global__ void add_sideways(const int* in, int* out, int width, int height) {
  // TODO(4): Add to each pixel its left and right neighbours, where it has them.
  // BEGIN SOLUTION
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int sum = in[y * width + x];
  if (x > 0) sum += in[y * width + x - 1];
  if (x + 1 < width) sum += in[y * width + x + 1];
  out[y * width + x] = sum;
  // END SOLUTION
}

// Launched as <<<dim3(2, 2), dim3(3, 2)>>>. The images are 5 wide and 4 high, with no padding.
__global__ void brightest_nearby(const int* in, int* out, int width, int height) {
  // TODO(5): Store the largest pixel in the 3 x 3 window around each one. None is negative.
  // BEGIN SOLUTION
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int brightest = 0;
  for (int row = max(y - 1, 0); row <= min(y + 1, height - 1); ++row) {
    for (int column = max(x - 1, 0); column <= min(x + 1, width - 1); ++column) {
      brightest = max(brightest, in[row * width + column]);
    }
  }
  out[y * width + x] = brightest;
  // END SOLUTION
}
