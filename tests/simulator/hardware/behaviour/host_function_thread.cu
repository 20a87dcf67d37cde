// Does a host function run on another thread, after the call that queued it has returned?
#include <cuda_runtime.h>

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>

// Every wait has a time limit, so a runtime that calls the function at once cannot hang.
constexpr std::chrono::seconds kPatience(2);

struct Handshake {
  std::mutex mutex;
  std::condition_variable changed;
  std::thread::id main_thread = std::this_thread::get_id();
  int* cell = nullptr;  // pinned
  bool call_returned = false;
  bool finished = false;
  bool on_other_thread = false;
  bool saw_call_return = false;
  int saw_value = 0;
};

__global__ void append_digit(int* cell, int digit) { *cell = *cell * 10 + digit; }

static void CUDART_CB host_function(void* data) {
  Handshake& h = *static_cast<Handshake*>(data);
  std::unique_lock<std::mutex> lock(h.mutex);
  h.on_other_thread = std::this_thread::get_id() != h.main_thread;
  h.saw_call_return = h.changed.wait_for(lock, kPatience, [&] { return h.call_returned; });
  h.saw_value = *h.cell;
  *h.cell = *h.cell * 10 + 2;
  h.finished = true;
  h.changed.notify_all();
}

static void CUDART_CB callback(cudaStream_t, cudaError_t, void* data) { host_function(data); }

static void run(const char* name, bool as_callback) {
  Handshake h;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMallocHost(&h.cell, sizeof(int));
  *h.cell = 0;
  append_digit<<<1, 1, 0, stream>>>(h.cell, 1);
  if (as_callback) {
    cudaStreamAddCallback(stream, callback, &h, 0);
  } else {
    cudaLaunchHostFunc(stream, host_function, &h);
  }
  // The function is still waiting for this thread, so the stream cannot be done.
  std::printf("%s_query_while_held: %s\n", name, cudaGetErrorName(cudaStreamQuery(stream)));
  append_digit<<<1, 1, 0, stream>>>(h.cell, 3);
  {
    std::unique_lock<std::mutex> lock(h.mutex);
    h.call_returned = true;
    h.changed.notify_all();
    const bool finished = h.changed.wait_for(lock, kPatience, [&] { return h.finished; });
    std::printf("%s_ran_with_no_further_cuda_call: %d\n", name, finished);
  }
  cudaStreamSynchronize(stream);
  std::printf("%s_on_other_thread: %d\n", name, h.on_other_thread);
  std::printf("%s_saw_call_return: %d\n", name, h.saw_call_return);
  std::printf("%s_saw_earlier_kernel: %d\n", name, h.saw_value);
  std::printf("%s_order: %d\n", name, *h.cell);
  cudaFreeHost(h.cell);
  cudaStreamDestroy(stream);
}

int main() {
  run("host_func", false);
  run("callback", true);
  return 0;
}
