// How much dynamic shared memory may a launch ask for, with and without opting in?
#include <cuda_runtime.h>
#include <show_status.h>

#include <cstdio>

// Writes and reads the last byte that the launch asked for.
__global__ void only_dynamic(int bytes, int* out) {
  extern __shared__ volatile char dynamic[];
  dynamic[bytes - 1] = 7;
  *out = dynamic[bytes - 1];
}

__global__ void with_4096_static(int bytes, int* out) {
  __shared__ volatile char fixed[4096];
  extern __shared__ volatile char dynamic[];
  fixed[bytes % 4096] = 3;
  dynamic[bytes - 1] = 4;
  *out = fixed[bytes % 4096] + dynamic[bytes - 1];
}

// The dynamic part starts at a multiple of 16, so the padding before it counts too.
__global__ void with_7_static(int bytes, int* out) {
  __shared__ volatile char fixed[7];
  extern __shared__ volatile char dynamic[];
  fixed[bytes % 7] = 3;
  dynamic[bytes - 1] = 4;
  *out = fixed[bytes % 7] + dynamic[bytes - 1];
}

using Kernel = void (*)(int, int*);
static int* out;

static void launch(const char* name, Kernel kernel, int bytes) {
  cudaMemset(out, 0, sizeof(int));
  kernel<<<1, 1, bytes>>>(bytes, out);
  const cudaError_t status = cudaGetLastError();
  int result = -1;
  cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
  std::printf("%s_launch_%d: %s %d\n", name, bytes, cudaGetErrorName(status), result);
}

static void allow(const char* name, Kernel kernel, int bytes) {
  std::printf("%s_allow_%d", name, bytes);
  show("", cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
}

int main() {
  cudaMalloc(&out, sizeof(int));
  launch("default", only_dynamic, 49152);
  launch("default", only_dynamic, 49153);
  launch("static_default", with_4096_static, 45056);
  launch("static_default", with_4096_static, 45057);
  launch("padded_default", with_7_static, 49136);
  launch("padded_default", with_7_static, 49137);

  allow("raised", only_dynamic, 65536);
  launch("raised", only_dynamic, 65536);
  launch("raised", only_dynamic, 65537);
  launch("other_kernel", with_4096_static, 60000);

  allow("most", only_dynamic, 227 * 1024);
  launch("most", only_dynamic, 227 * 1024);
  allow("too_much", only_dynamic, 227 * 1024 + 1);
  allow("whole_sm", only_dynamic, 228 * 1024);
  allow("negative", only_dynamic, -1);
  allow("static_most", with_4096_static, 223 * 1024);
  launch("static_most", with_4096_static, 223 * 1024);
  allow("static_too_much", with_4096_static, 223 * 1024 + 1);

  allow("lowered", only_dynamic, 1024);
  launch("lowered", only_dynamic, 1024);
  launch("lowered", only_dynamic, 2048);
  cudaFree(out);
  return 0;
}
