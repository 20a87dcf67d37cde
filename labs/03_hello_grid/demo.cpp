// Lets your threads speak: scripts/lab run 03

#include <cstdio>

#include "hello_grid.h"

int main() {
  std::puts("A grid of (2,3) blocks of (3,5) threads:");
  hello_from_90_threads();

  std::puts("\nA grid of (2,1,2) blocks of (1,2,1) threads:");
  hello_from_any_grid(dim3(2, 1, 2), dim3(1, 2, 1));
}
