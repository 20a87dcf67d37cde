// Runs your check on this computer: scripts/lab run 01

#include <cstdio>
#include <cstdlib>

#include "environment_check.h"

int main() {
  if (std::getenv("CUDALABS_SIMULATED") != nullptr) {
    std::puts("This describes the simulator. For your own computer, run: scripts/lab doctor\n");
  }
  return check_environment() ? EXIT_SUCCESS : EXIT_FAILURE;
}
