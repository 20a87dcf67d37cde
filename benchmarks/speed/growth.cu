// Makes COUNT of something, with a launch for each, and prints the seconds and the peak MiB.
//
//   scripts/lab run --simulator benchmarks/speed/growth.cu -- managed|streams|graphs|async COUNT
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>

__global__ void mark(int* out) { out[threadIdx.x] = 1; }

constexpr int kThreads = 32;
constexpr std::size_t kBytes = kThreads * sizeof(int);

void use_managed_buffers(int count) {
  std::vector<int*> buffers(count);
  for (int*& buffer : buffers) {
    cudaMallocManaged(&buffer, kBytes);
    mark<<<1, kThreads>>>(buffer);
    cudaDeviceSynchronize();
  }
  for (int* buffer : buffers) {
    cudaFree(buffer);
  }
}

void use_stream(int* out) {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  mark<<<1, kThreads, 0, stream>>>(out);
  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
}

void use_graph(int* out) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  mark<<<1, kThreads, 0, cudaStreamPerThread>>>(out);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, cudaStreamPerThread);
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
}

void use_stream_ordered_buffer() {
  int* buffer = nullptr;
  cudaMallocAsync(&buffer, kBytes, nullptr);
  mark<<<1, kThreads>>>(buffer);
  cudaFreeAsync(buffer, nullptr);
}

int main(int argc, char** argv) {
  const std::string kind = argc == 3 ? argv[1] : "";
  if (kind != "managed" && kind != "streams" && kind != "graphs" && kind != "async") {
    std::fputs("Give managed, streams, graphs or async, and a count.\n", stderr);
    return 2;
  }
  const int count = std::atoi(argv[2]);
  int* out = nullptr;
  cudaMalloc(&out, kBytes);
  if (kind == "managed") use_managed_buffers(count);
  for (int i = 0; i < count; ++i) {
    if (kind == "streams") use_stream(out);
    if (kind == "graphs") use_graph(out);
    if (kind == "async") use_stream_ordered_buffer();
  }
  cudaFree(out);

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%.2f %ld\n", static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
              usage.ru_maxrss / 1024);
}
