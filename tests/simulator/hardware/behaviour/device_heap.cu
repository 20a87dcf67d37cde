// Does malloc in a kernel respect cudaLimitMallocHeapSize, and when can the limit be set?
#include <cuda_runtime.h>
#include <show_status.h>

#include <cstdio>

constexpr size_t kMiB = 1 << 20;

__global__ void try_malloc(size_t bytes, int* got) {
  void* volatile memory = malloc(bytes);
  *got = memory != nullptr;
  free(memory);
}

// How many fit depends on the allocator; that not all of them do does not.
__global__ void try_32_of_1_mib(int* all_fit) {
  void* volatile held[32];
  int count = 0;
  for (int i = 0; i < 32; ++i)
    count += (held[i] = malloc(kMiB)) != nullptr;
  for (int i = 0; i < 32; ++i)
    free(held[i]);
  *all_fit = count == 32;
}

static void report(const char* name, int* flag) {
  int value = -1;
  cudaMemcpy(&value, flag, sizeof value, cudaMemcpyDeviceToHost);
  std::printf("%s: %d\n", name, value);
}

static void show_limit(const char* name) {
  size_t bytes = 0;
  cudaDeviceGetLimit(&bytes, cudaLimitMallocHeapSize);
  std::printf("%s: %zu\n", name, bytes);
}

int main() {
  int* flag;
  cudaMalloc(&flag, sizeof(int));
  show_limit("default_heap");
  try_malloc<<<1, 1>>>(kMiB, flag);
  report("got_1_mib", flag);
  try_malloc<<<1, 1>>>(32 * kMiB, flag);
  report("got_32_mib", flag);
  try_32_of_1_mib<<<1, 1>>>(flag);
  report("got_32_times_1_mib", flag);
  show("raise_after_use", cudaDeviceSetLimit(cudaLimitMallocHeapSize, 128 * kMiB));
  show_limit("heap_after_late_raise");
  cudaFree(flag);

  cudaDeviceReset();
  show("raise_before_use", cudaDeviceSetLimit(cudaLimitMallocHeapSize, 128 * kMiB));
  show_limit("raised_heap");
  cudaMalloc(&flag, sizeof(int));
  try_malloc<<<1, 1>>>(32 * kMiB, flag);
  report("got_32_mib_of_128", flag);
  try_malloc<<<1, 1>>>(256 * kMiB, flag);
  report("got_256_mib_of_128", flag);
  cudaFree(flag);
  return 0;
}
