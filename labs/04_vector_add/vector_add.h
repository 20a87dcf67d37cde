/// @file
/// Lab 04: add two vectors, first on the CPU and then on the GPU.
///
/// Each function makes `sum[i]` equal to `a[i] + b[i]` for every `i` below `n`, and changes no
/// other memory. `n` may be 0.
#pragma once

/// Adds on the CPU. The three arrays are in host memory.
void add_on_cpu(const float* a, const float* b, float* sum, int n);

/// Launches a kernel that adds. The three arrays are in device memory already. It need not wait
/// for the kernel to finish.
void launch_add(const float* a, const float* b, float* sum, int n);

/// Adds on the GPU. The three arrays are in host memory. When this returns, `sum` is complete and
/// all the device memory that it allocated has been freed.
void add_on_gpu(const float* a, const float* b, float* sum, int n);
