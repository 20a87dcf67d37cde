// Practice for lab 04: write the body of each kernel, in order. The grader launches them, as the
// comments say. It also makes the arrays, and copies them.
//
//   scripts/lab practice 04

#include <cuda_runtime.h>

// Launched as <<<1, 8>>>. Both arrays have 8 elements.
__global__ void add_ten(const float* in, float* out) {
  // TODO(1): Each element of `out` is that of `in`, plus 10. Give each thread one element.
}

// Launched as <<<1, 8>>>, with n = 6. Both arrays have n elements.
__global__ void square(const float* in, float* out, int n) {
  // TODO(2): Square each element. There are more threads than elements.
}

// Launched as <<<3, 4>>>, with n = 10. Both arrays have n elements.
__global__ void scale(const float* in, float* out, float factor, int n) {
  // TODO(3): Multiply each element by `factor`. There are several blocks now.
}

// Launched as <<<3, 4>>>, with n = 10. Both arrays have n elements.
__global__ void reverse(const float* in, float* out, int n) {
  // TODO(4): `out` is `in` backwards. A thread need not read and write at the same index.
}

// Launched as <<<3, 4>>>, with n = 10. `in` has n elements, and `out` has n - 1.
__global__ void differences(const float* in, float* out, int n) {
  // TODO(5): Store the step from each element to the next: 1 4 9 gives 3 5.
}

// Launched as <<<2, 4>>>, with n = 6. `a` and `b` have n elements, and `out` has 2 * n.
__global__ void interleave(const float* a, const float* b, float* out, int n) {
  // TODO(6): Take from the two arrays in turn: a[0], b[0], a[1], b[1], and so on.
}
