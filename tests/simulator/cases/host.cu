// Mistakes in host code, and the order between the host and its streams.
#include <atomic>
#include <memory>
#include <thread>

#include "case.h"

__global__ void fill(int* out, int value) { out[global_index()] = value; }
__global__ void add(const int* in, int* out) { atomicAdd(out, in[global_index()]); }
__global__ void fill_every_other(int* out, int first) { out[2 * global_index() + first] = first; }
__global__ void dawdle(long long* out) {
  for (int i = 0; i < 200; ++i) {
    __nanosleep(500000);
  }
  *out = 1;
}
__global__ void greet() { printf("hello\n"); }

CASE(no_blocks, "bad-launch", "no blocks") {
  fill<<<100 / 256, 256>>>(nullptr, 0);  // <- no_blocks
}

CASE(too_much_shared_memory, "bad-launch", "65536 bytes of dynamic shared memory") {
  fill<<<1, 1, 65536>>>(nullptr, 0);  // <- too_much_shared_memory
}

CASE(address_of_the_pointer, "bad-copy", "must be device memory") {
  int* device = nullptr;
  int host = 0;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(&device, &host, sizeof host, cudaMemcpyHostToDevice);  // <- address_of_the_pointer
  cudaFree(device);
}

CASE(negative_size, "bad-copy", "holds 16 bytes") {
  Array<int> device(4);
  cudaMemset(device + 1, 0, -4);  // <- negative_size
}

CASE(pitch_in_elements, "bad-copy", "pitch is less than the width") {
  Array<int> device(64);
  int host[64] = {};
  cudaMemcpy2D(device, 32, host, 8, 32, 8, cudaMemcpyHostToDevice);  // <- pitch_in_elements
}

CASE(host_array_too_short, "bad-copy", "runs off the end") {
  Array<char> device(1 << 26);
  static char host[16];
  cudaMemcpy(device, host, 1 << 26, cudaMemcpyHostToDevice);  // <- host_array_too_short
}

CASE(copy_from_freed_memory, "use-after-free", "has been freed") {
  int* device = nullptr;
  int host = 0;
  cudaMalloc(&device, sizeof host);                                // <- copy_from_freed_memory
  cudaFree(device);                                                // <- copy_from_freed_memory
  cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);  // <- copy_from_freed_memory
}

CASE(freed_twice, "bad-free", "device is freed a second time") {
  int* device = nullptr;
  cudaMalloc(&device, 4);
  cudaFree(device);  // <- freed_twice
  cudaFree(device);  // <- freed_twice
}

// The C library's own free(), even when AddressSanitizer has replaced that name.
extern "C" void __libc_free(void* pointer);

CASE(free_of_device_memory, "bad-free", "device is given to free or delete") {
  int* device = nullptr;
  cudaMalloc(&device, 4);
  __libc_free(device);  // <- free_of_device_memory
}

CASE(leak_in_a_loop, "leak", "3 buffers from this line (24 bytes)") {
  for (int i = 0; i < 3; ++i) {
    int* device = nullptr;
    cudaMalloc(&device, 8);  // <- leak_in_a_loop
  }
}

CORRECT(freed_by_a_static_destructor) {
  static const Array<int> kept(4, 7);
  REQUIRE(kept.at(3) == 7);
}

CORRECT(reset_frees_everything) {
  int* device = nullptr;
  cudaMalloc(&device, 8);
  REQUIRE(cudaDeviceReset() == cudaSuccess);
}

CASE(device_pointer_in_std_copy, "device-pointer-on-host", "GPU's memory") {
  Array<int> device(1000, 1);
  const std::vector<int> host(device + 0, device + 1000);  // <- device_pointer_in_std_copy
  REQUIRE(host[0] == 1);
}

CASE(managed_after_free, "use-after-free", "host code touches byte 0 of managed") {
  volatile int* managed = nullptr;
  cudaMallocManaged(const_cast<int**>(&managed), 4);
  cudaFree(const_cast<int*>(managed));
  *managed = 1;  // <- managed_after_free
}

CASE(download_read_too_early, "missing-sync", "without waiting for a copy, which writes it") {
  Array<int> device(32, 5);
  int* host = pinned<int>(32);
  cudaMemcpyAsync(host, device, 128, cudaMemcpyDeviceToHost);  // <- download_read_too_early
  std::printf("%d\n", host[3]);                                // <- download_read_too_early
  cudaFreeHost(host);
}

CASE(upload_overwritten_too_early, "missing-sync", "without waiting for a copy, which reads it") {
  Array<int> device(32);
  volatile int* host = pinned<int>(32);
  cudaMemcpyAsync(device, const_cast<int*>(host), 128, cudaMemcpyHostToDevice);
  host[0] = host[1];  // <- upload_overwritten_too_early
  cudaFreeHost(const_cast<int*>(host));
}

CORRECT(host_reads_an_input_and_fills_another_part) {
  constexpr int kHalf = 4096;
  Array<int> sum(1, 0);
  int* host = pinned<int>(2 * kHalf);
  std::fill(host, host + kHalf, 1);
  add<<<kHalf / 256, 256>>>(host, sum);
  std::fill(host + kHalf, host + 2 * kHalf, host[7] + 1);
  add<<<kHalf / 256, 256>>>(host + kHalf, sum);
  REQUIRE(sum.at(0) == 3 * kHalf);
  cudaFreeHost(host);
}

CASE(waited_for_the_wrong_stream, "missing-sync", "kernel fill") {
  const Stream used, other;
  int* managed = nullptr;
  cudaMallocManaged(&managed, 128);
  fill<<<1, 32, 0, used>>>(managed, 1);
  cudaStreamSynchronize(other);
  std::printf("%d\n", managed[0]);  // <- waited_for_the_wrong_stream
  cudaFree(managed);
}

__managed__ int managed_total;
__global__ void count() { atomicAdd(&managed_total, 1); }

CASE(managed_variable_read_too_early, "missing-sync", "managed_total") {
  count<<<1, 32>>>();
  std::printf("%d\n", managed_total);  // <- managed_variable_read_too_early
}

CASE(non_blocking, "missing-sync", "nothing orders the two") {
  const Stream stream(cudaStreamNonBlocking);
  Array<int> values(32);
  int host[32];
  fill<<<1, 32, 0, stream>>>(values, 1);             // <- non_blocking
  cudaMemcpy(host, values, 128, cudaMemcpyDefault);  // <- non_blocking
}

CORRECT(default_stream_waits_for_blocking_streams) {
  const Stream first, second;
  Array<int> values(64);
  fill_every_other<<<1, 32, 0, first>>>(values, 0);
  fill_every_other<<<1, 32, 0, second>>>(values, 1);
  REQUIRE(values.at(62) == 0 && values.at(63) == 1);
}

CORRECT(atomics_from_two_streams) {
  const Stream first, second;
  Array<int> values(32, 1), sum(1, 0);
  add<<<1, 32, 0, first>>>(values, sum);
  add<<<1, 32, 0, second>>>(values, sum);
  REQUIRE(sum.at(0) == 64);
}

CORRECT(polling_counts_as_waiting) {
  const Stream stream;
  int* host = pinned<int>(32);
  fill<<<1, 32, 0, stream>>>(host, 9);
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {
  }
  REQUIRE(host[31] == 9);
  cudaFreeHost(host);
}

__global__ void answer_and_signal(int* answer, volatile int* ready) {
  *answer = 42;
  __threadfence_system();
  *ready = 1;
}

CORRECT(host_polls_a_flag_in_mapped_memory) {
  int* host = pinned<int>(2);
  volatile int* ready = host + 1;
  *ready = 0;
  answer_and_signal<<<1, 1>>>(host, ready);
  while (*ready == 0) {
  }
  REQUIRE(*static_cast<volatile int*>(host) == 42);
  cudaFreeHost(host);
}

CORRECT(many_short_lived_streams) {
  Array<int> one(1, 1), sum(1, 0);
  for (int i = 0; i < 500; ++i) {
    add<<<1, 1, 0, Stream()>>>(one, sum);
    REQUIRE(sum.at(0) == i + 1);
  }
}

CORRECT(pageable_upload_is_read_at_once) {
  Array<int> device(1);
  int value = 1;
  cudaMemcpyAsync(device, &value, sizeof value, cudaMemcpyHostToDevice);
  value = 2;
  REQUIRE(device.at(0) == 1);
}

CASE(output_nobody_waits_for, "missing-sync", "what it prints is lost") {
  greet<<<1, 1>>>();  // <- output_nobody_waits_for
}

CORRECT(polling_sees_not_ready_first) {
  Array<long long> out(1);
  cudaEvent_t done = nullptr;
  cudaEventCreate(&done);
  dawdle<<<1, 1>>>(out);
  cudaEventRecord(done);
  size_t free_bytes = 0, total_bytes = 0;
  cudaMemGetInfo(&free_bytes, &total_bytes);  // makes the simulator run the kernel
  REQUIRE(cudaEventQuery(done) == cudaErrorNotReady);
  while (cudaEventQuery(done) == cudaErrorNotReady) {
  }
  REQUIRE(cudaStreamQuery(nullptr) == cudaSuccess);
  cudaEventDestroy(done);
}

CASE(freed_in_another_stream, "missing-sync", "values, which is freed in stream 2") {
  const Stream working, freeing;
  int* values = nullptr;
  cudaMallocAsync(&values, 128, working);
  cudaStreamSynchronize(working);
  fill<<<1, 32, 0, working>>>(values, 1);  // <- freed_in_another_stream
  cudaFreeAsync(values, freeing);          // <- freed_in_another_stream
  cudaStreamSynchronize(freeing);
}

CASE(freed_before_it_is_allocated, "missing-sync", "which is allocated in stream 1") {
  const Stream allocating, freeing;
  int* values = nullptr;
  cudaMallocAsync(&values, 128, allocating);  // <- freed_before_it_is_allocated
  cudaFreeAsync(values, freeing);             // <- freed_before_it_is_allocated
  cudaDeviceSynchronize();
}

struct Link {
  int* next;
};
__global__ void fill_next(const Link* link) { *link->next = 1; }

CASE(one_of_many_managed_buffers, "missing-sync", "kernel fill_next") {
  int* buffers[100] = {};
  for (int*& buffer : buffers) {
    cudaMallocManaged(&buffer, sizeof(Link));
  }
  Link* link = reinterpret_cast<Link*>(buffers[0]);
  link->next = buffers[70];
  fill_next<<<1, 1>>>(link);
  std::printf("%d\n", *buffers[70]);  // <- one_of_many_managed_buffers
}

CASE(race_among_many_streams, "missing-sync", "nothing orders the two") {
  Array<int> values(32), other(32);
  const Stream early, late;
  fill<<<1, 32, 0, early>>>(values, 1);  // <- race_among_many_streams
  for (int i = 0; i < 400; ++i) {
    const Stream brief;
    fill<<<1, 32, 0, brief>>>(other, i);
    cudaStreamSynchronize(brief);
  }
  fill<<<1, 32, 0, late>>>(values, 2);  // <- race_among_many_streams
}

// The first function holds up the second, and the host then makes no further call.
CORRECT(host_functions_go_on_without_the_host) {
  static std::atomic<int> stage = 0;
  static int* host = pinned<int>(32);
  const Stream stream;
  fill<<<1, 32, 0, stream>>>(host, 0);
  cudaLaunchHostFunc(
      stream,
      [](void*) {
        while (stage == 0)
          std::this_thread::yield();
      },
      nullptr);
  fill<<<1, 32, 0, stream>>>(host, 2);
  cudaLaunchHostFunc(
      stream, [](void*) { stage = host[31]; }, nullptr);
  stage = 1;
  while (stage == 1) {
    std::this_thread::yield();
  }
  REQUIRE(stage == 2);
  cudaFreeHost(host);
}

__global__ void keep_block(int** kept) {
  *kept = static_cast<int*>(malloc(16 << 20));  // <- null_from_an_earlier_kernel
}
__global__ void use_block(int** kept) { **kept = 1; }  // <- null_from_an_earlier_kernel

CASE(null_from_an_earlier_kernel, "heap-exhausted", "cudaLimitMallocHeapSize") {
  Array<int*> kept(1);
  keep_block<<<1, 1>>>(kept);
  use_block<<<1, 1>>>(kept);
}

__global__ void count_with_the_host(int* counts) { atomicAdd_system(&counts[threadIdx.x % 2], 1); }
__global__ void count_alone(int* counts) { atomicAdd(counts, 1); }

CORRECT(atomics_of_host_and_device_together) {
  int* counts = nullptr;
  cudaMallocManaged(&counts, 2 * sizeof(int));
  counts[0] = counts[1] = 0;
  count_with_the_host<<<1, 32>>>(counts);
  __atomic_fetch_add(&counts[1], 100, __ATOMIC_RELAXED);
  cudaDeviceSynchronize();
  REQUIRE(counts[0] == 16 && counts[1] == 116);
  cudaFree(counts);
}

CASE(device_atomic_meets_the_hosts, "missing-sync", "atomically updates") {
  int* count = nullptr;
  cudaMallocManaged(&count, sizeof(int));
  *count = 0;
  count_alone<<<1, 32>>>(count);  // <- device_atomic_meets_the_hosts
  __atomic_fetch_add(count, 100, __ATOMIC_RELAXED);
  cudaDeviceSynchronize();
  cudaFree(count);
}

CORRECT(part_of_l2_is_set_aside) {
  cudaDeviceProp device = {};
  cudaGetDeviceProperties(&device, 0);
  REQUIRE((device.persistingL2CacheMaxSize > 0) == (device.major >= 8));
  REQUIRE(device.persistingL2CacheMaxSize < device.l2CacheSize);
}
