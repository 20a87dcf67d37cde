// Practice for lab 12: write the body of each kernel, in order. The grader launches them, as the
// comments say. Every matrix is row-major.
//
//   scripts/lab practice 12

#include <cuda_runtime.h>

// Launched as <<<dim3(2, 1), dim3(4, 4)>>>, with 3 rows and 5 columns. `a` has an element for each
// row of `table`, and `b` has one for each column.
__global__ void times_table(const float* a, const float* b, float* table, int rows, int columns) {
  // TODO(1): Each element of `table` is its row's element of `a` times its column's of `b`.
}

// Launched as <<<1, 8>>>, with 6 rows and 4 columns. `vector` has an element for each column, and
// `out` has one for each row.
__global__ void matrix_times_vector(const float* matrix, const float* vector, float* out, int rows,
                                    int columns) {
  // TODO(2): Multiply each row by the vector, element by element, and add up the products. Store
  // each result only once.
}

// Launched as <<<1, 8>>>, with 4 rows and 6 columns. `vector` has an element for each row, and
// `out` has one for each column.
__global__ void vector_times_matrix(const float* vector, const float* matrix, float* out, int rows,
                                    int columns) {
  // TODO(3): As before, but multiply each column by the vector.
}

// Launched as <<<1, 8>>>, with 6 rows. The matrix has 8 columns, and `vector` has 8 elements.
__global__ void share_the_vector(const float* matrix, const float* vector, float* out, int rows) {
  // TODO(4): Multiply each row by the vector again. But the whole block may load each element of
  // `vector` from global memory only once.
}

// Launched as <<<1, 4>>>, with 3 rows and 10 columns.
__global__ void tile_by_tile(const float* matrix, const float* vector, float* out, int rows,
                             int columns) {
  // TODO(5): Do the same with a shared array of only 4 floats. The vector goes through it a tile at
  // a time, and the last tile is not full.
}
