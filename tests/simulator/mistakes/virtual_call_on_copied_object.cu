// kind: host-pointer-on-device
// An object with a virtual function is built on the host and copied over, so its hidden table
// pointer is a host address.
#include <cuda_runtime.h>

#include <cstdio>
#include <new>

struct Fare {
  __host__ __device__ virtual int price(int km) const { return 2 * km; }
};
struct NightFare : Fare {
  __host__ __device__ int price(int km) const override { return 5 + 3 * km; }
};

__global__ void build(Fare* place) { new (place) NightFare; }

__global__ void quote(const Fare* fare, int* out) {
  out[threadIdx.x] = fare->price(threadIdx.x);  // <- here
}

int main() {
  Fare* d_fare;
  int *d_out, out[32] = {};
  cudaMalloc(&d_fare, sizeof(NightFare));
  cudaMalloc(&d_out, sizeof(out));
#ifdef FIXED
  build<<<1, 1>>>(d_fare);
#else
  NightFare fare;
  cudaMemcpy(d_fare, &fare, sizeof(fare), cudaMemcpyHostToDevice);
#endif
  quote<<<1, 32>>>(d_fare, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  cudaFree(d_fare);
  cudaFree(d_out);
  bool ok = true;
  for (int km = 0; km < 32; km++)
    ok = ok && out[km] == 5 + 3 * km;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
