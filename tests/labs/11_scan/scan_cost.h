/// @file
/// Judges what a right scan cost. Each test does nothing on a GPU, or if the check has failed.
#pragma once

#include <vector>

#include "grader/backend.h"

namespace grading {

/// The launches that scanned `n` elements.
struct ScanCost {
  int n;
  std::vector<sim::Launch> launches;
};

/// Stops an answer that is too wasteful to be given a long array.
void expect_bearable_work(const ScanCost& cost);

/// Holds a long array's scan to the contract's limit on accesses to global memory.
void expect_linear_work(const ScanCost& cost);

/// Asks that a block's threads scan their tile together, and use each other's sums.
void expect_tiles_shared_out(const ScanCost& cost);

/// Finds what is cheap at these lengths, but grows so that it would ruin a far longer scan.
void expect_cost_to_scale(const ScanCost& medium, const ScanCost& large);

}  // namespace grading
