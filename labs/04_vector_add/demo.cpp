// Times your kernel, and the copies around it, beside the CPU: scripts/lab run 04

#include <cuda_runtime_api.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <vector>

#include "vector_add.h"

namespace {

constexpr int kSmallest = 1 << 10;
constexpr int kLargest = 1 << 26;
constexpr int kGrowth = 16;

void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

struct Vectors {
  explicit Vectors(int n) : a(n), b(n, 0.5F), sum(n) { std::iota(a.begin(), a.end(), 0.0F); }

  // Stands in for add_on_cpu, which is built for debugging and would make the CPU look slow.
  void add_optimised() { std::transform(a.begin(), a.end(), b.begin(), sum.begin(), std::plus{}); }

  std::vector<float> a;
  std::vector<float> b;
  std::vector<float> sum;
};

bool adds_correctly(int n) {
  Vectors vectors(n);
  vectors.add_optimised();
  std::vector<float> sum(n);
  add_on_gpu(vectors.a.data(), vectors.b.data(), sum.data(), n);
  return sum == vectors.sum;
}

double cpu_microseconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  const auto elapsed = std::chrono::steady_clock::now() - start;
  return std::chrono::duration<double, std::micro>(elapsed).count();
}

// The CPU's clock would time only the queueing of a kernel. Events are stamped by the GPU.
double gpu_microseconds(const std::function<void()>& work) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  require(cudaEventCreate(&start));
  require(cudaEventCreate(&stop));
  require(cudaEventRecord(start));
  work();
  require(cudaEventRecord(stop));
  require(cudaEventSynchronize(stop));

  float milliseconds = 0;
  require(cudaEventElapsedTime(&milliseconds, start, stop));
  require(cudaEventDestroy(start));
  require(cudaEventDestroy(stop));
  return 1000.0 * milliseconds;
}

template <typename Timer>
double median_time(Timer timer, const std::function<void()>& work) {
  timer(work);  // A warm-up: the first run also pays for loading code and touching new memory.
  std::vector<double> times(9);
  std::generate(times.begin(), times.end(), [&] { return timer(work); });
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

float* allocate_on_device(std::size_t bytes) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, bytes));
  return static_cast<float*>(memory);
}

void print_row_with_gpu(int n) {
  Vectors host(n);
  const std::size_t bytes = n * sizeof(float);
  float* a = allocate_on_device(bytes);
  float* b = allocate_on_device(bytes);
  float* sum = allocate_on_device(bytes);

  const double cpu = median_time(cpu_microseconds, [&] { host.add_optimised(); });
  const double upload = median_time(gpu_microseconds, [&] {
    require(cudaMemcpy(a, host.a.data(), bytes, cudaMemcpyHostToDevice));
    require(cudaMemcpy(b, host.b.data(), bytes, cudaMemcpyHostToDevice));
  });
  const double kernel = median_time(gpu_microseconds, [&] { launch_add(a, b, sum, n); });
  require(cudaGetLastError());
  const double download = median_time(gpu_microseconds, [&] {
    require(cudaMemcpy(host.sum.data(), sum, bytes, cudaMemcpyDeviceToHost));
  });
  std::printf("%10d %10.1f %10.1f %10.1f %10.1f %9.1f%%\n", n, cpu, upload, kernel, download,
              100 * (upload + download) / (upload + kernel + download));

  for (float* memory : {a, b, sum}) {
    require(cudaFree(memory));
  }
}

void print_table_with_gpu() {
  cudaDeviceProp device{};
  require(cudaGetDeviceProperties(&device, 0));
  std::printf("One CPU core and %s. Median times in microseconds.\n\n", device.name);
  std::printf("%10s %10s %10s %10s %10s %10s\n", "elements", "CPU", "upload", "kernel", "download",
              "copying");
  for (int n = kSmallest; n <= kLargest; n *= kGrowth) {
    print_row_with_gpu(n);
  }
}

void print_table_without_gpu() {
  std::puts("No GPU is in use, and the simulator's speed says nothing about one. Here is the time");
  std::puts("of one CPU core, and what a GPU would have to copy. The lesson has a GPU's times.\n");
  std::printf("%10s %14s %14s %14s\n", "elements", "microseconds", "bytes up", "bytes down");
  for (int n = kSmallest; n <= kLargest; n *= kGrowth) {
    Vectors host(n);
    const double cpu = median_time(cpu_microseconds, [&] { host.add_optimised(); });
    const std::size_t bytes = n * sizeof(float);
    std::printf("%10d %14.1f %14zu %14zu\n", n, cpu, 2 * bytes, bytes);
  }
}

}  // namespace

int main() {
  require(cudaSetDevice(0));
  if (!adds_correctly(100003)) {
    std::puts("add_on_gpu does not give the right sums yet. `scripts/lab check 04` says why.");
    return EXIT_FAILURE;
  }
  if (std::getenv("CUDALABS_SIMULATED") != nullptr) {
    print_table_without_gpu();
  } else {
    print_table_with_gpu();
  }
}
