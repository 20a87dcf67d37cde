/// @file
/// Lab 03: launch a grid of threads, each of which says where it is.
///
/// A thread's position counts across the whole grid, from 0: its column along x, its row along y
/// and its layer along z. The lines may come in any order, but each function returns only when all
/// of them have been printed.
#pragma once

#include <cuda_runtime.h>

/// Launches a grid of (2,3) blocks of (3,5) threads. Each thread prints one line,
/// `hello from (row,col)`, such as `hello from (14,5)`.
void hello_from_90_threads();

/// Launches a grid of the shape `grid`, with blocks of the shape `block`. Each thread prints one
/// line, `hello from (layer,row,col)`, such as `hello from (0,14,5)`.
void hello_from_any_grid(dim3 grid, dim3 block);
