// CUDA C++ as ordinary programs use it.
#include <cuda_fp16.h>

#include <thread>

#include "case.h"

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void run_fibonacci(int* out) { out[threadIdx.x] = fibonacci(threadIdx.x % 13); }

CORRECT(recursion_of_different_depths) {
  Array<int> out(40);
  run_fibonacci<<<1, 40>>>(out);
  REQUIRE(out.at(12) == 144 && out.at(23) == 55 && out.at(39) == 0);
}

__device__ int negate(int x) { return -x; }
__device__ int square(int x) { return x * x; }
__device__ int (*operations[])(int) = {negate, square};
__global__ void call_through_pointers(int* out) {
  out[threadIdx.x] = operations[threadIdx.x % 2](threadIdx.x);
}

CORRECT(function_pointers) {
  Array<int> out(32);
  call_through_pointers<<<1, 32>>>(out);
  REQUIRE(out.at(6) == -6 && out.at(7) == 49);
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual float area() const = 0;
};

struct Square : Shape {
  __device__ explicit Square(float length) : side(length) {}
  __device__ float area() const override { return side * side; }
  float side;
};

struct Point : Shape {
  __device__ float area() const override { return 0; }
};

__global__ void make_shapes(Shape** shapes) {
  shapes[threadIdx.x] =
      threadIdx.x % 2 == 0 ? static_cast<Shape*>(new Point) : new Square(threadIdx.x);
}

__global__ void measure_shapes(Shape** shapes, float* out) {
  out[threadIdx.x] = shapes[threadIdx.x]->area();
  delete shapes[threadIdx.x];
}

CORRECT(virtual_calls_on_objects_from_another_kernel) {
  Array<Shape*> shapes(8);
  Array<float> out(8);
  make_shapes<<<1, 8>>>(shapes);
  measure_shapes<<<1, 8>>>(shapes, out);
  REQUIRE(out.at(4) == 0 && out.at(5) == 25);
}

__global__ void jump_table(int* out) {
  int value = 0;
  asm volatile(
      "{ table: .branchtargets one, two, three;"
      "brx.idx %1, table;"
      "one: mov.u32 %0, 10; bra end; two: mov.u32 %0, 20; bra end; three: mov.u32 %0, 30; end: }"
      : "=r"(value)
      : "r"(threadIdx.x % 3));
  out[threadIdx.x] = value;
}

CORRECT(switch_table) {
  Array<int> out(6);
  jump_table<<<1, 6>>>(out);
  REQUIRE(out.to_host() == (std::vector<int>{10, 20, 30, 10, 20, 30}));
}

struct Record {
  char tag;
  double scale;
  short table[5];
};

__device__ __noinline__ Record sorted(Record record) {
  for (int i = 1; i < 5; ++i) {
    for (int j = i; j > 0 && record.table[j] < record.table[j - 1]; --j) {
      const short larger = record.table[j - 1];
      record.table[j - 1] = record.table[j];
      record.table[j] = larger;
    }
  }
  return record;
}

__global__ void use_record(Record record, signed char offset, double* out) {
  out[threadIdx.x] = sorted(record).table[threadIdx.x] * record.scale + record.tag + offset;
}

__global__ void use_record_in_place(const __grid_constant__ Record record, double* out) {
  out[threadIdx.x] += record.table[threadIdx.x];
}

CORRECT(structures_by_value_and_local_arrays) {
  Array<double> out(5);
  const Record record{3, 0.5, {8, -2, 6, 0, 4}};
  use_record<<<1, 5>>>(record, -3, out);
  use_record_in_place<<<1, 5>>>(record, out);
  REQUIRE(out.to_host() == (std::vector<double>{7, -2, 8, 3, 8}));
}

__constant__ int factors[3] = {1, 2, 3};
__device__ int totals[3];
__device__ int* middle_total = &totals[1];
__managed__ int offset = 100;

__global__ void use_variables() {
  totals[threadIdx.x] = factors[threadIdx.x] + offset;
  __syncthreads();
  if (threadIdx.x == 0) offset = *middle_total;
}

CORRECT(constant_device_and_managed_variables) {
  const int seven = 7;
  cudaMemcpyToSymbol(factors, &seven, sizeof seven, sizeof(int));
  offset += 100;
  use_variables<<<1, 3>>>();
  int host[3] = {};
  cudaMemcpyFromSymbol(host, totals, sizeof host);
  REQUIRE(host[0] == 201 && host[1] == 207 && host[2] == 203 && offset == 207);
}

__global__ void mix_vectors(const uchar4* bytes, double2* out) {
  const uchar4 b = bytes[threadIdx.x];
  const __half2 product = __floats2half2_rn(b.x, b.y) * __floats2half2_rn(b.z, b.w);
  out[threadIdx.x] = {__low2float(product), __high2float(product)};
}

CORRECT(vector_types_and_halves) {
  Array<uchar4> bytes(32, {2, 3, 200, 5});
  Array<double2> out(32);
  mix_vectors<<<1, 32>>>(bytes, out);
  REQUIRE(out.at(31).x == 400 && out.at(31).y == 15);
}

__global__ void number_cells(cudaPitchedPtr volume) {
  char* row =
      static_cast<char*>(volume.ptr) + (blockIdx.z * volume.ysize + threadIdx.y) * volume.pitch;
  reinterpret_cast<int*>(row)[threadIdx.x] = 100 * blockIdx.z + 10 * threadIdx.y + threadIdx.x;
}

CORRECT(pitched_memory_in_three_dimensions) {
  const cudaExtent extent = {5 * sizeof(int), 3, 2};
  int host[2][3][5] = {};
  cudaMemcpy3DParms copy = {};
  cudaMalloc3D(&copy.srcPtr, extent);
  copy.dstPtr = {host, sizeof host[0][0], sizeof host[0][0], 3};
  copy.extent = extent;
  copy.kind = cudaMemcpyDeviceToHost;
  number_cells<<<dim3(1, 1, 2), dim3(5, 3)>>>(copy.srcPtr);
  REQUIRE(cudaMemcpy3D(&copy) == cudaSuccess && host[1][2][4] == 124);
  cudaFree(copy.srcPtr.ptr);
}

__global__ void increment(int* values) { values[global_index()] += 1; }

CORRECT(registered_host_memory) {
  std::vector<int> host(4096, 1);
  int* device = nullptr;
  cudaHostRegister(host.data(), host.size() * sizeof(int), cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&device, host.data(), 0);
  increment<<<16, 256>>>(device);
  cudaDeviceSynchronize();
  REQUIRE(host == std::vector<int>(4096, 2));
  REQUIRE(cudaHostUnregister(host.data()) == cudaSuccess);
}

CORRECT(stream_ordered_allocation_and_host_function) {
  int* device = nullptr;
  int* host = nullptr;
  cudaMallocHost(&host, 2 * sizeof(int));
  cudaMallocAsync(&device, sizeof(int), cudaStreamPerThread);
  cudaMemsetAsync(device, 0, sizeof(int), cudaStreamPerThread);
  increment<<<1, 1, 0, cudaStreamPerThread>>>(device);
  cudaMemcpyAsync(host, device, sizeof(int), cudaMemcpyDeviceToHost, cudaStreamPerThread);
  cudaFreeAsync(device, cudaStreamPerThread);
  cudaLaunchHostFunc(
      cudaStreamPerThread,
      [](void* data) { static_cast<int*>(data)[1] = static_cast<int*>(data)[0] + 1; }, host);
  cudaStreamSynchronize(cudaStreamPerThread);
  REQUIRE(host[1] == 2);
  cudaFreeHost(host);
}

CORRECT(several_host_threads) {
  std::vector<std::thread> threads;
  for (int start = 0; start < 4; ++start) {
    threads.emplace_back([start] {
      Array<int> values(64, start);
      for (int i = 0; i < 600; ++i) {
        increment<<<2, 32, 0, cudaStreamPerThread>>>(values);
      }
      REQUIRE(values.at(63) == start + 600);
    });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
}

CORRECT(occupancy_chooses_a_block_size) {
  int grid = 0;
  int block = 0;
  int per_sm = 0;
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, increment);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, increment, 128, 40'000);
  REQUIRE(block == 1024 && grid == 2 * 132 && per_sm == 5);  // the figures of an H100
}
