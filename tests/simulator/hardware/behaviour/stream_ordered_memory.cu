// Do correct uses of cudaMallocAsync and cudaFreeAsync work, and what do their corner cases answer?
#include <cuda_runtime.h>
#include <show_status.h>

#include <cstdio>

constexpr int kCount = 256;
constexpr size_t kBytes = kCount * sizeof(int);

__global__ void fill(int* v, int base) { v[threadIdx.x] = base + threadIdx.x; }
__global__ void add_up(const int* v, int* total) { atomicAdd(total, v[threadIdx.x]); }

static void report(const char* name, int* total) {
  int value = -1;
  cudaDeviceSynchronize();
  cudaMemcpy(&value, total, sizeof value, cudaMemcpyDeviceToHost);
  std::printf("%s: %d\n", name, value);
  cudaMemset(total, 0, sizeof(int));
  cudaDeviceSynchronize();
}

int main() {
  cudaStream_t a, b;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  int *total, *v;
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  cudaDeviceSynchronize();

  for (int round = 0; round < 3; ++round) {
    cudaMallocAsync(&v, kBytes, a);
    fill<<<1, kCount, 0, a>>>(v, round);
    add_up<<<1, kCount, 0, a>>>(v, total);
    cudaFreeAsync(v, a);
  }
  report("one_stream", total);

  cudaMallocAsync(&v, kBytes, a);
  fill<<<1, kCount, 0, a>>>(v, 1);
  cudaEventRecord(event, a);
  cudaStreamWaitEvent(b, event);
  add_up<<<1, kCount, 0, b>>>(v, total);
  show("free_in_other_stream", cudaFreeAsync(v, b));
  report("two_streams", total);

  // Only 32 MiB is in use at any point of the stream, though 128 GiB is asked for in all.
  int failures = 0;
  for (int round = 0; round < 4096; ++round) {
    if (cudaMallocAsync(&v, 32 << 20, a) == cudaSuccess) {
      cudaFreeAsync(v, a);
    } else {
      ++failures;
      break;
    }
  }
  cudaStreamSynchronize(a);
  cudaGetLastError();
  std::printf("reuse_without_waiting_failures: %d\n", failures);

  cudaMallocAsync(&v, kBytes, a);
  cudaStreamSynchronize(a);
  show("plain_free_of_async_memory", cudaFree(v));
  cudaMalloc(&v, kBytes);
  show("async_free_of_plain_memory", cudaFreeAsync(v, a));
  show("async_free_of_null", cudaFreeAsync(nullptr, a));
  show("async_0_bytes", cudaMallocAsync(&v, 0, a));
  show("async_too_big", cudaMallocAsync(&v, size_t{1} << 50, a));
  cudaMallocManaged(&v, kBytes);
  const cudaError_t status = cudaFreeAsync(v, a);
  show("async_free_of_managed_memory", status);
  if (status != cudaSuccess) cudaFree(v);
  show("final_wait", cudaDeviceSynchronize());

  cudaFree(total);
  cudaEventDestroy(event);
  cudaStreamDestroy(a);
  cudaStreamDestroy(b);
  return 0;
}
