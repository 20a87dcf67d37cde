// Practice for lab 11: write the body of each kernel, in order. The grader launches them, as the
// comments say. Most of them make running maxima: 3 1 4 1 becomes 3 3 4 4. No value is negative, so
// 0 is the identity.
//
//   scripts/lab practice 11

#include <cuda_runtime.h>

// Launched as <<<1, 8>>>. `values` has 8 elements.
__global__ void one_round(int* values) {
  // TODO(1): Do one round, in place: to each element but the first, add the old value of the
  // element on its left. 3 1 4 1 becomes 3 4 5 5.
}

// Launched as <<<1, 16>>>. Both arrays have 16 elements.
__global__ void running_max(const int* in, int* out) {
  // TODO(2): Make the running maxima, by doubling in shared memory.
}

// Launched as <<<3, 4>>>, with n = 10. `in` and `out` have n elements, and `ends` has 3.
__global__ void running_max_of_tiles(const int* in, int* out, int n, int* ends) {
  // TODO(3): Each block makes the running maxima of its own tile of 4, and stores the tile's
  // maximum in `ends`. The last tile is not full.
}

// Launched as <<<3, 4>>>, with n = 10. `out` is as the last kernel left it, and scanned_ends[b] is
// the maximum of tiles 0 to b.
__global__ void raise_by_earlier_tiles(int* out, int n, const int* scanned_ends) {
  // TODO(4): Finish the job, so that `out` holds the running maxima of the whole array.
}

// Launched as <<<3, 4>>>, with n = 10. Each flag is 0 or 1, and `sums` is the inclusive prefix sum
// of `flags`. `out` has just enough room.
__global__ void keep_flagged(const int* in, const int* flags, const int* sums, int n, int* out) {
  // TODO(5): Put a scan to use: copy the elements with a flag of 1 to `out`, in their order and
  // with no gaps.
}
