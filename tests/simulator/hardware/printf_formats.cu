// What printf in a kernel makes of each kind of format, and what it returns.
#include <cmath>
#include <cstdio>

__global__ void print_all(const char* nothing, float zero) {
  printf("%d %i %u %o %x %X %c %%\n", -7, 8, 4000000000U, 8, 255, 255, 'z');
  printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%#x] [%.3d]\n", 42, 42, 42, 42, 42, 42, 42);
  printf("%ld %lld %llu %lx %hd %hu\n", -5000000000L, -1LL, ~0ULL, 1L << 40, short{-3}, 65535);
  printf("%f %.2f %10.3f %e %E %g %G %a %lf\n", 1.5f, 2.345, -3.0, 1234.5, 1e-9, 1e10, 1e-10, 0.75,
         0.1);
  printf("%f %f %f %f\n", 1 / zero, -1 / zero, zero / zero, -zero);
  printf("[%s] [%8s] [%-8s] [%.2s] [%s]\n", "text", "text", "text", "text", nothing);
  printf("%c%d%f%s%lld\n", 'a', 1, 2.0, "b", 3LL);
  printf("[%*d] [%.*f]\n", 6, 42, 2, 3.14159);
  printf("%p %p\n", nothing, nothing + 4096);
  printf("returns %d\n", printf("%d %d\n", 1, 2));
  printf("returns %d\n", printf("no arguments\n"));
}

int main() {
  print_all<<<1, 1>>>(nullptr, 0);
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
