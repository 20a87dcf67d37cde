// Practice for lab 03: write the body of each kernel, in order. The grader launches them, as the
// comments say. In place of printing, each thread stores a number in an array, which it indexes as
// in ordinary C++.
//
//   scripts/lab practice 03

#include <cuda_runtime.h>

// Launched as <<<1, 8>>>. `out` has 8 elements.
__global__ void own_place(int* out) {
  // TODO(1): Thread 0 stores 0 in out[0], thread 1 stores 1 in out[1], and so on. Use no loop.
}

// Launched as <<<3, 4>>>. `out` has 12 elements, one for each thread.
__global__ void name_blocks(int* out) {
  // TODO(2): Each thread stores the number of its block: 0 0 0 0 1 1 1 1 2 2 2 2.
}

// Launched as <<<3, 4>>> and as <<<2, 3>>>. `out` has one element for each thread.
__global__ void count_down(int* out) {
  // TODO(3): Each thread stores how many threads come after it in the grid: ... 3 2 1 0.
}

// Launched as <<<1, dim3(5, 3)>>>. `table` has 3 rows of 5, one after another, so the element in
// row r and column c is table[r * 5 + c].
__global__ void row_and_column(int* table) {
  // TODO(4): Each thread stores 10 * row + column in its own element.
}

// Launched as <<<dim3(2, 2), dim3(3, 2)>>>. `table` has 4 rows of 6.
__global__ void across_blocks(int* table) {
  // TODO(5): As before, but now the table is shared out among four blocks.
}

// Launched as <<<dim3(1, 1, 2), dim3(4, 2, 2)>>>. `cube` has 4 layers, each with 2 rows of 4. An
// element is cube[layer * 8 + row * 4 + column], and the layers are drawn one below another.
__global__ void layers(int* cube) {
  // TODO(6): Each thread stores 100 * layer + 10 * row + column in its own element.
}
