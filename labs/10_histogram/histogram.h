/// @file
/// Lab 10: count how often each value occurs in an array of bytes.
///
/// Each function sets `bins[v]` to the number of the first `n` bytes that equal `v`, whatever the
/// bins held before, and changes no other memory. Both arrays are in device memory. `n` may be
/// anything from 0 to 2^30. Neither function need wait for the GPU.
///
/// The counting is done by your own kernels, whose threads and blocks share a long input. They may
/// call CUB's block and warp functions, but its device-wide algorithms and Thrust's are not
/// allowed.
#pragma once

#include <cstddef>

/// The length of `bins`: one for each value of a byte.
constexpr int kBins = 256;

/// Counts each byte straight into `bins`.
void launch_histogram_global(const unsigned char* bytes, std::size_t n, unsigned* bins);

/// Counts into bins that are private to each block, and then adds those to `bins`. Given 2^22
/// bytes or more, it makes at most one atomic operation on global memory for every 8 bytes.
void launch_histogram(const unsigned char* bytes, std::size_t n, unsigned* bins);
