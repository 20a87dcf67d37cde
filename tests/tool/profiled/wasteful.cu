// Kernels that each waste something. A comment marks the line that the advice must name.

constexpr int kCount = 1 << 16;
constexpr int kThreads = 256;
constexpr int kBlocks = kCount / kThreads;

__device__ int own_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void every_other(const float* in, float* out) {
  const int i = own_index();
  out[i] = in[2 * i];  // advice: uncoalesced
}

__global__ void down_columns(const float* in, float* out) {
  const float value = in[own_index()];
  out[threadIdx.x * kBlocks + blockIdx.x] = value;  // advice: uncoalesced
}

struct Particle {
  float x, y, z, mass, charge;
};

__global__ void one_field(const Particle* particles, float* out) {
  out[own_index()] = particles[own_index()].mass;  // advice: uncoalesced
}

__global__ void row_for_each_thread(const float* in, float* out) {
  float sum = 0;
  for (int column = 0; column < 8; ++column) {
    sum += in[own_index() * 8 + column];  // advice: uncoalesced
  }
  out[own_index()] = sum;
}

__global__ void rows_of_varied_length(const float* in, float* out) {
  const unsigned i = own_index();
  out[i] = in[7 * i + i * i % 7];  // advice: uncoalesced
}

__global__ void random_gather(const float* in, float* out) {
  const unsigned i = own_index();
  out[i] = in[i * i * 2654435761U >> 16];  // advice: uncoalesced
}

__global__ void atomics_down_columns(float* out) {
  atomicAdd(&out[threadIdx.x * kBlocks + blockIdx.x], 1);  // advice: uncoalesced
}

__global__ void poor_swizzle(const float* in, float* out) {
  __shared__ float tile[32][32];
  const int i = blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x;
  tile[threadIdx.y][threadIdx.x ^ threadIdx.y % 8] = in[i];
  __syncthreads();
  out[i] = tile[threadIdx.x][threadIdx.y ^ threadIdx.x % 8];  // advice: bank-conflict
}

__global__ void unpadded_tile(const float* in, float* out) {
  __shared__ float tile[32][32];
  const int i = blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = in[i];
  __syncthreads();
  out[i] = tile[threadIdx.x][threadIdx.y];  // advice: bank-conflict
}

__global__ void two_way_conflict(const float* in, float* out) {
  __shared__ float spread[2 * kThreads];
  spread[2 * threadIdx.x] = in[own_index()];  // advice: bank-conflict
  __syncthreads();
  out[own_index()] = spread[2 * (kThreads - 1 - threadIdx.x)];  // advice: bank-conflict
}

__global__ void odd_and_even(const float* in, float* out) {
  float x = in[own_index()];
  if (threadIdx.x % 2 == 0) {  // advice: divergence
    for (int i = 0; i < 20; ++i)
      x = x * x + 0.25F;
  } else {
    for (int i = 0; i < 20; ++i)
      x = x * 0.5F - x * x;
  }
  out[own_index()] = x;
}

__global__ void uneven_loops(const float* in, float* out) {
  float x = in[own_index()];
#pragma unroll 1
  for (unsigned i = 0; i < threadIdx.x % 32; ++i) {  // advice: divergence
    x = x * x + 0.25F;
  }
  out[own_index()] = x;
}

__global__ void interleaved_tree(const float* in, float* out) {
  __shared__ float sums[kThreads];
  sums[threadIdx.x] = in[own_index()];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    if (threadIdx.x % (2 * step) == 0) {  // advice: divergence
      sums[threadIdx.x] += sums[threadIdx.x + step];
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

__global__ void one_total(const float* in, float* total) {
  atomicAdd(total, in[own_index()]);  // advice: atomic-contention
}

__global__ void global_bins(float* bins) {
  atomicAdd(&bins[own_index() * 2654435761U >> 24], 1.0F);  // advice: atomic-contention
}

__global__ void one_shared_total(const float* in, float* out) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, in[own_index()]);  // advice: atomic-contention
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

__global__ void four_shared_totals(const float* in, float* out) {
  __shared__ float totals[4];
  if (threadIdx.x < 4) totals[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&totals[threadIdx.x % 4], in[own_index()]);  // advice: atomic-contention
  __syncthreads();
  if (threadIdx.x < 4) out[4 * blockIdx.x + threadIdx.x] = totals[threadIdx.x];
}

__global__ void double_literal(const float* in, float* out) {
  const float x = in[own_index()];
  out[own_index()] = x * 0.1 + 1.3;  // advice: fp64
}

__global__ void double_function(const float* in, float* out) {
  const float x = in[own_index()] + 2;
  out[own_index()] = pow(x, 1.7);  // advice: fp64
}

__global__ void doubles_from_integers(float* out) {
  out[own_index()] = sin(0.001 * own_index());  // advice: fp64
}

__global__ void long_sums(float* data) {
  float x = data[own_index()];
  for (int i = 0; i < 2000; ++i)
    x = 0.5F * x + 1;
  data[own_index()] = x;
}

__global__ void indexed_array(const float* in, float* out, int rounds) {
  float sums[64] = {};
  for (int i = 0; i < rounds; ++i) {
    sums[(threadIdx.x * i) % 64] += in[own_index()];  // advice: local-memory
  }
  out[own_index()] = sums[0] + sums[63];
}

// clang-format off
__global__ void __launch_bounds__(1024, 2) spilling(float* data, int rounds) {  // advice: local-memory
  // clang-format on
  float held[48];
#pragma unroll
  for (int i = 0; i < 48; ++i)
    held[i] = data[own_index()] + i;
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 48; ++i)
      held[i] = held[i] * held[(i + 7) % 48];
  }
  float sum = 0;
#pragma unroll
  for (const float value : held)
    sum += value;
  data[own_index()] = sum;
}

__global__ void hoards_shared_memory(const float* in, float* out) {
  __shared__ float hoard[12000];  // advice: low-occupancy
  hoard[threadIdx.x] = in[own_index()];
  __syncthreads();
  out[own_index()] = hoard[blockDim.x - 1 - threadIdx.x];
}

template <int kVariant>
__global__ void copy(const float* in, float* out) {
  for (int i = own_index(); i < kCount; i += gridDim.x * blockDim.x)
    out[i] = in[i];
}

int main() {
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, 8 * kCount * sizeof(float));
  cudaMalloc(&out, 4 * kCount * sizeof(float));
  cudaMemset(in, 0, 8 * kCount * sizeof(float));
  cudaMemset(out, 0, 4 * kCount * sizeof(float));

  every_other<<<kBlocks, kThreads>>>(in, out);
  down_columns<<<kBlocks, kThreads>>>(in, out);
  one_field<<<kBlocks, kThreads>>>(reinterpret_cast<Particle*>(in), out);
  row_for_each_thread<<<kBlocks, kThreads>>>(in, out);
  rows_of_varied_length<<<kBlocks, kThreads>>>(in, out);
  random_gather<<<kBlocks, kThreads>>>(in, out);
  atomics_down_columns<<<kBlocks, kThreads>>>(out);
  poor_swizzle<<<kBlocks, dim3(32, 32)>>>(in, out);
  unpadded_tile<<<kBlocks, dim3(32, 32)>>>(in, out);
  two_way_conflict<<<kBlocks, kThreads>>>(in, out);
  odd_and_even<<<kBlocks, kThreads>>>(in, out);
  uneven_loops<<<kBlocks, kThreads>>>(in, out);
  interleaved_tree<<<kBlocks, kThreads>>>(in, out);
  one_total<<<kBlocks, kThreads>>>(in, out);
  global_bins<<<kBlocks, kThreads>>>(out);
  one_shared_total<<<kBlocks, kThreads>>>(in, out);
  four_shared_totals<<<kBlocks, kThreads>>>(in, out);
  double_literal<<<kBlocks, kThreads>>>(in, out);
  double_function<<<kBlocks, kThreads>>>(in, out);
  doubles_from_integers<<<kBlocks, kThreads>>>(out);
  long_sums<<<20, 1024>>>(out);  // advice: small-grid
  indexed_array<<<kBlocks, kThreads>>>(in, out, 3);
  spilling<<<kBlocks, kThreads>>>(in, 1);
  hoards_shared_memory<<<kCount / 64, 64>>>(in, out);
  copy<0><<<kCount / 8, 8>>>(in, out);  // advice: low-occupancy
  copy<1><<<2, kThreads>>>(in, out);    // advice: small-grid

  cudaFree(in);
  cudaFree(out);
  return cudaGetLastError();
}
