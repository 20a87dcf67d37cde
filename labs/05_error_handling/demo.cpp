// Makes three mistakes on purpose, and shows what your code says of each: scripts/lab run 05

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "error_handling.h"

namespace {

/// Runs `step`, and returns whether it threw a CudaError.
bool throws(const char* description, void (*step)()) {
  std::printf("%s\n", description);
  try {
    step();
    std::printf("  no error\n\n");
    return false;
  } catch (const CudaError& error) {
    std::printf("  %s\n", error.what());
    std::printf("  %s\n\n", try_to_recover() ? "recovered" : "sticky: the device is lost");
    return true;
  }
}

void allocate_too_much() { const DeviceBuffer buffer(std::size_t{1} << 48); }
void launch_too_many_threads() { reverse_on_gpu(std::vector<int>(2000)); }
void reverse_three_numbers() { reverse_on_gpu({1, 2, 3}); }

void give_a_kernel_null_pointers() {
  start_reverse(nullptr, nullptr, 1);
  std::printf("  the launch was accepted\n");
  wait_for_device();
}

}  // namespace

int main() {
  if (std::getenv("CUDALABS_SIMULATED") != nullptr) {
    std::puts("The simulator will report these mistakes too, and so fail the run, as it should.\n");
  }
  bool as_expected = throws("Allocating a petabyte:", allocate_too_much);
  as_expected &= throws("Launching a block of 2000 threads:", launch_too_many_threads);
  as_expected &= !throws("Reversing three numbers:", reverse_three_numbers);
  as_expected &= throws("Giving a kernel null pointers:", give_a_kernel_null_pointers);
  as_expected &= throws("Reversing three numbers again:", reverse_three_numbers);

  std::puts(as_expected ? "Every mistake was caught." : "Your code is not finished yet.");
  return as_expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
