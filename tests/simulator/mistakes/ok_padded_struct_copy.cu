// kind: none
// Nothing is wrong: whole structs are copied with their unwritten padding, but the padding is never
// used.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

struct alignas(16) Item {
  char grade;
  int id;
  double weight;
};  // 3 bytes of padding

__global__ void make(Item* items) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  items[i].grade = 'A' + i % 5;
  items[i].id = i;
  items[i].weight = i * 0.5;
}

__global__ void reverse(const Item* in, Item* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[n - 1 - i] = in[i];
}

int main() {
  const int n = 1024;
  std::vector<Item> h(n);
  Item *d_in, *d_out;
  cudaMalloc(&d_in, n * sizeof(Item));
  cudaMalloc(&d_out, n * sizeof(Item));
  make<<<n / 256, 256>>>(d_in);
  reverse<<<n / 256, 256>>>(d_in, d_out, n);
  cudaMemcpy(h.data(), d_out, n * sizeof(Item), cudaMemcpyDeviceToHost);
  cudaFree(d_in);
  cudaFree(d_out);
  bool ok = true;
  for (int i = 0; i < n; i++) {
    const Item& item = h[n - 1 - i];
    ok = ok && item.grade == 'A' + i % 5 && item.id == i && item.weight == i * 0.5;
  }
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
