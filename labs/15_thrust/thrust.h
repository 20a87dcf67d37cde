/// @file
/// Lab 15: simulate random walks with cuRAND, and summarise them with Thrust and CUB.
///
/// `positions` is in device memory and has `n` elements. The summaries work on the device, leave
/// `positions` as it is, and free whatever they allocate. Each calls a device-wide algorithm of its
/// library: a kernel of your own does not count, even if it uses CUB's block or warp functions.
#pragma once

#include <cstdint>

/// Sets each position to the end of a walk: the sum of `steps` numbers that are drawn from the
/// normal distribution with mean 0 and variance 1. All the numbers are independent, also from those
/// of any other seed, and the same seed gives the same walks. `n` and `steps` may be 0. It need not
/// wait for the kernel to finish.
void simulate_walks(float* positions, int n, int steps, std::uint64_t seed);

/// How many positions are more than `distance` from 0, on either side, by Thrust. `n` may be 0.
int count_beyond(const float* positions, int n, float distance);

/// The mean of the squares of the positions, summed in `double` by Thrust. `n` is at least 1.
double mean_square(const float* positions, int n);

/// The greatest position, which may be negative, by CUB. `n` is at least 1.
float rightmost(const float* positions, int n);
