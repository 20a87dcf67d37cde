// What do the cudaOccupancy calls answer for kernels that registers do not limit?
#include <cuda_runtime.h>
#include <show_status.h>

#include <cstdio>

__global__ void light(int* out) { out[threadIdx.x] = 1; }

__global__ void tile_of_20000(int* out) {
  __shared__ int s[5000];
  s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x ^ 1];
}

static void ask(const char* name, void (*kernel)(int*), int threads, size_t dynamic_bytes) {
  int blocks = -1;
  const cudaError_t status =
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, dynamic_bytes);
  std::printf("%s_%d_threads_%zu_bytes: %s %d\n", name, threads, dynamic_bytes,
              cudaGetErrorName(status), status == cudaSuccess ? blocks : -1);
  cudaGetLastError();
}

static void suggest(const char* name, void (*kernel)(int*), size_t dynamic_bytes, int limit) {
  int grid = -1, block = -1, sms = 1;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, kernel, dynamic_bytes, limit);
  std::printf("%s: %d threads, %d blocks per SM\n", name, block, grid / sms);
}

int main() {
  const int sizes[] = {0, 1, 32, 33, 96, 160, 256, 672, 1024, 1025};
  for (int threads : sizes)
    ask("light", light, threads, 0);
  const size_t amounts[] = {6272, 6273, 16384, 45568, 45569, 49152, 49153, 100000};
  for (size_t bytes : amounts)
    ask("light", light, 64, bytes);
  ask("tile", tile_of_20000, 64, 0);
  ask("tile", tile_of_20000, 64, 29152);
  ask("tile", tile_of_20000, 64, 29153);
  suggest("suggest_light", light, 0, 0);
  suggest("suggest_light_up_to_200", light, 0, 200);
  suggest("suggest_tile", tile_of_20000, 0, 0);

  cudaFuncSetAttribute(light, cudaFuncAttributeMaxDynamicSharedMemorySize, 232448);
  ask("opted_in", light, 64, 100000);
  ask("opted_in", light, 64, 232448);
  cudaFuncSetAttribute(tile_of_20000, cudaFuncAttributePreferredSharedMemoryCarveout, 25);
  ask("tile_carveout_25", tile_of_20000, 64, 0);

  int blocks = -1;
  show("unknown_flags",
       cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, light, 64, 0, 0x80));
  size_t available = 0;
  show("available_shared", cudaOccupancyAvailableDynamicSMemPerBlock(&available, light, 8, 64));
  std::printf("available_shared_for_8_blocks: %zu\n", available);
  return 0;
}
