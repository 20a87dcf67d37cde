// Runs your check on this computer: scripts/lab run 01

#include <cstdio>
#include <cstdlib>

#include "environment_check.h"

int main() {
  if (std::getenv("CUDALABS_SIMULATED") != nullptr) {
    std::puts("This describes the simulator. To ask your own driver: scripts/lab run 01 --gpu\n");
  }
  return check_environment() ? EXIT_SUCCESS : EXIT_FAILURE;
}
