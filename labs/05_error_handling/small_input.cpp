// Runs your code on an input that is small enough to draw: scripts/lab show 05

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "error_handling.h"

int main() {
  std::vector<int> values(80);  // Two and a half warps.
  std::iota(values.begin(), values.end(), 0);

  std::printf("Calling reverse_on_gpu with %zu numbers.\n", values.size());
  try {
    reverse_on_gpu(values);
  } catch (const CudaError& error) {
    std::printf("It threw: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
