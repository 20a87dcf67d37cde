/// @file
/// Lab 13: get accurate results from floats, and use doubles only on purpose.
///
/// All arrays are in device memory. Each function launches a kernel and does not wait for it. Any
/// size may be 0. Many threads and blocks share the columns of a wide table, or a long array.
#pragma once

/// Sets `sums[column]` to the sum of that column of `table`, which is row-major. This one is given:
/// it adds from the top down, in a float.
void launch_sum_plainly(const float* table, int rows, int columns, float* sums);

/// As launch_sum_plainly(), but it adds in a double and rounds to a float once, at the end.
void launch_sum_in_double(const float* table, int rows, int columns, float* sums);

/// As launch_sum_plainly(), and with no double arithmetic. Yet for up to 100,000 rows, the error of
/// each sum is at most 1e-6 times the sum of the column's absolute values.
void launch_sum_carefully(const float* table, int rows, int columns, float* sums);

/// Sets `energies[i]`, for every `i` below `n`, to the energy in joules of a pendulum that is
/// `angles[i]` radians from hanging straight down (at most pi either way) and moves at `speeds[i]`
/// metres a second:
///
///     mass * speed^2 / 2  +  mass * 9.81 * length * (1 - cos(angle))
///
/// It uses no double arithmetic, and the relative error of each energy is at most 1e-5.
void launch_pendulum_energy(const float* angles, const float* speeds, float mass, float length,
                            float* energies, int n);

/// Given, for the demonstration to time: replaces each of the `n` values `x` by `x * x + 0.125`,
/// `steps` times over.
void launch_multiply_adds(float* values, int n, int steps);

/// The same in double arithmetic.
void launch_multiply_adds(double* values, int n, int steps);
