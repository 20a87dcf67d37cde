// Do blocking streams and the legacy default stream wait for each other as the documentation says?
#include <cuda_runtime.h>

#include <cstdio>

// Slow on a GPU (tens of milliseconds), so that a missing order shows as 0 and not by luck as 1.
__global__ void slow_set(int* cell) {
  for (int i = 0; i < 100; ++i)
    __nanosleep(500000);
  *cell = 1;
}

__global__ void pass_on(const int* from, int* to) { *to = *from; }

static int* cells;  // pinned: [0] is set slowly and [1] is a copy of it
static cudaStream_t a, b;
static cudaEvent_t old_event, event;

static void report(const char* name, int cell) {
  std::printf("%s: %d\n", name, cells[cell]);
  cudaDeviceSynchronize();
  cells[0] = cells[1] = 0;
}

int main() {
  cudaMallocHost(&cells, 2 * sizeof(int));
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  cudaEventCreate(&old_event);
  cudaEventCreate(&event);
  cudaEventRecord(old_event, a);
  slow_set<<<1, 1>>>(cells);  // loading a kernel at its first launch may wait for the device
  pass_on<<<1, 1>>>(cells, cells + 1);
  cudaDeviceSynchronize();
  report("warm_up", 1);

  slow_set<<<1, 1>>>(cells);
  pass_on<<<1, 1, 0, a>>>(cells, cells + 1);
  cudaStreamSynchronize(a);
  report("blocking_kernel_follows_legacy_kernel", 1);

  slow_set<<<1, 1, 0, a>>>(cells);
  cudaStreamSynchronize(0);
  report("legacy_synchronize_waits_for_blocking", 0);

  slow_set<<<1, 1, 0, a>>>(cells);
  cudaEventRecord(event, 0);
  pass_on<<<1, 1, 0, b>>>(cells, cells + 1);
  cudaStreamSynchronize(b);
  report("legacy_event_record_joins_blocking_streams", 1);

  slow_set<<<1, 1, 0, a>>>(cells);
  cudaStreamWaitEvent(0, old_event);
  pass_on<<<1, 1, 0, b>>>(cells, cells + 1);
  cudaStreamSynchronize(b);
  report("legacy_wait_event_joins_blocking_streams", 1);

  slow_set<<<1, 1>>>(cells);
  cudaEventRecord(event, a);
  cudaEventSynchronize(event);
  report("blocking_event_follows_legacy_kernel", 0);

  slow_set<<<1, 1>>>(cells);
  pass_on<<<1, 1, 0, cudaStreamPerThread>>>(cells, cells + 1);
  cudaStreamSynchronize(cudaStreamPerThread);
  report("per_thread_kernel_follows_legacy_kernel", 1);

  cudaEventDestroy(old_event);
  cudaEventDestroy(event);
  cudaStreamDestroy(a);
  cudaStreamDestroy(b);
  cudaFreeHost(cells);
  return 0;
}
