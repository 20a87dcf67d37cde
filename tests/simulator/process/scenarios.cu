// Whole-program behaviour for process_test.cpp. The argument names the scenario.
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

namespace counted {

template <typename T>
__global__ void mixed(const T* in, double* out, int* count) {
  if (threadIdx.x % 4 == 0) atomicAdd(count, 1);
  out[threadIdx.x] = sinf(in[threadIdx.x]) * 1.5;  // <- doubles
}

}  // namespace counted

__global__ void touch(char* memory, size_t step) { memory[threadIdx.x * step] = 1; }

void overrun() {
  char* memory = nullptr;
  cudaMalloc(&memory, 4);
  touch<<<1, 5>>>(memory, 1);
  cudaFree(memory);
}

void leak() {
  char* memory = nullptr;
  cudaMalloc(&memory, 4);  // <- leak
}

void count_in_a_stream() {
  cudaStream_t stream = nullptr;
  char* memory = nullptr;
  const float zeros[64] = {};
  cudaStreamCreate(&stream);
  cudaMalloc(&memory, 2048);
  cudaMemset(memory, 0, 2048);
  cudaMemcpyAsync(memory, zeros, sizeof zeros, cudaMemcpyHostToDevice, stream);
  counted::mixed<<<1, 64, 0, stream>>>(reinterpret_cast<float*>(memory),
                                       reinterpret_cast<double*>(memory + 512),
                                       reinterpret_cast<int*>(memory + 1024));
  cudaFree(memory);
}

// Prints the status, and whether the process stayed far smaller than the allocation.
void allocate_two_gigabytes() {
  constexpr size_t kBytes = size_t{2} << 30;
  char* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, kBytes);
  if (status == cudaSuccess) touch<<<1, 32>>>(memory, kBytes / 32);
  cudaFree(memory);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%s %s\n", cudaGetErrorName(status),
              usage.ru_maxrss < 200 * 1024 ? "small" : "large");
}

__device__ int per_device = 1;
__global__ void scale(int factor) { per_device *= factor; }

void use_each_device() {
  int count = 0;
  std::printf("%s\n", cudaGetErrorName(cudaGetDeviceCount(&count)));
  for (int device = 0; device < count; ++device) {
    int value = 0;
    cudaSetDevice(device);
    scale<<<1, 1>>>(device + 2);
    cudaMemcpyFromSymbol(&value, per_device, sizeof value);
    std::printf("%d\n", value);
  }
}

__global__ void race_for_hours(int steps) {
  __shared__ volatile int slot;
  slot = threadIdx.x;
  for (int i = 0; i < steps; ++i) {
    slot = slot + 1;
  }
}

// As a user would, this waits until something is printed and then stops the program.
void stop_at_first_message() {
  int ends[2] = {};
  if (pipe(ends) != 0) std::abort();
  const int terminal = dup(STDERR_FILENO);
  dup2(ends[1], STDERR_FILENO);
  std::thread([=] {
    pollfd message = {.fd = ends[0], .events = POLLIN};
    poll(&message, 1, -1);
    dup2(terminal, STDERR_FILENO);
    kill(getpid(), SIGTERM);
  }).detach();
  race_for_hours<<<1 << 26, 64>>>(1000);
  cudaDeviceSynchronize();
}

void time_twice() {
  for (int round = 0; round < 2; ++round) {
    const auto start = std::chrono::steady_clock::now();
    scale<<<1, 1>>>(1);
    cudaDeviceSynchronize();
    std::printf("%d\n", std::chrono::steady_clock::now() >= start);
  }
}

extern "C" int cuCtxResetPersistingL2Cache();

int main(int argc, char** argv) {
  const std::string scenario = argc > 1 ? argv[1] : "";
  if (scenario.starts_with("overrun")) overrun();
  if (scenario == "overrun-and-abort") std::abort();
  if (scenario == "overrun-and-quit") _exit(0);
  if (scenario == "overrun-and-return-7") return 7;
  if (scenario == "leak") leak();
  if (scenario == "count") count_in_a_stream();
  if (scenario == "allocate") allocate_two_gigabytes();
  if (scenario == "devices") use_each_device();
  if (scenario == "long") stop_at_first_message();
  if (scenario == "timed") time_twice();
  if (scenario == "driver") cuCtxResetPersistingL2Cache();
  if (scenario == "crash") *static_cast<volatile int*>(nullptr) = argc;
}
