/// @file
/// Lab 12: multiply two matrices.
///
/// `a` has `m` rows and `k` columns, `b` has `k` rows and `n` columns, and `c` has `m` rows and `n`
/// columns. All are row-major, in device memory, and do not overlap. Each size may be from 0 to
/// 32768.
///
/// Each function sets `c[row][column]` to the sum of `a[row][i] * b[i][column]` over every `i`
/// below `k`, whatever `c` held before, and changes no other memory. Neither need wait for the GPU.
/// In kernels of your own, many threads and blocks share the elements of a large `c`.
#pragma once

/// Multiplies straight from global memory, with coalesced loads.
void launch_matmul_naive(const float* a, const float* b, float* c, int m, int n, int k);

/// Multiplies by tiles, whose loads are coalesced too. For large matrices it makes at most 0.4
/// loads from global memory for each of the `m * n * k` products, where the naive version makes 2.
void launch_matmul(const float* a, const float* b, float* c, int m, int n, int k);
