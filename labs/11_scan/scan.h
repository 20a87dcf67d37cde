/// @file
/// Lab 11: the running totals of an array of any length, which may be from 0 to 2^30.
#pragma once

#include <cstddef>

/// How many floats of scratch memory launch_scan() needs for `n` elements. It may be 0.
std::size_t scan_scratch_floats(int n);

/// Launches kernels that make `out[i]` equal to `in[0] + ... + in[i]`, added in any order, for
/// every `i` below `n`. It need not wait for them to finish.
///
/// The three arrays are in device memory and do not overlap. `scratch` has room for
/// `scan_scratch_floats(n)` floats, and may hold anything before and after. No memory other than
/// `out` and `scratch` changes.
///
/// The work is linear: for a long array, at most 12 loads and stores of global memory for each
/// element. It is also parallel: no thread, and no block, walks through a long array alone.
///
/// The kernels are your own. They may call CUB's block and warp functions, but its device-wide
/// algorithms and Thrust's are not allowed.
void launch_scan(const float* in, float* out, int n, float* scratch);
