// kind: printf-format
// Three 64-bit values are printed with %d, so each takes up two formats and the later ones come out
// wrong.
#include <cuda_runtime.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

__global__ void show_shape(size_t rows, size_t columns) {
#ifdef FIXED
  printf("%d by %d is %d\n", (int)rows, (int)columns, (int)(rows * columns));
#else
  printf("%d by %d is %d\n", rows, columns, rows * columns);  // <- here
#endif
}

int main() {
  // Standard output goes to a file for a moment, so that the kernel's line can be checked.
  std::FILE* file = std::tmpfile();
  int terminal = dup(1);
  dup2(fileno(file), 1);
  show_shape<<<1, 1>>>(6, 7);
  cudaDeviceSynchronize();
  std::fflush(stdout);
  dup2(terminal, 1);
  char text[128] = "";
  std::rewind(file);
  bool ok = std::fgets(text, sizeof(text), file) && std::strcmp(text, "6 by 7 is 42\n") == 0;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
