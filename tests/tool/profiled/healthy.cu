// Kernels as the books write them. None of them may get advice.

#include <mma.h>

#include <cstdio>

constexpr int kCount = 1 << 16;
constexpr int kThreads = 256;
constexpr int kBlocks = kCount / kThreads;
constexpr int kSide = 256;

__device__ int own_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ float warp_sum(float value) {
  for (int half = 16; half > 0; half /= 2)
    value += __shfl_down_sync(0xffffffff, value, half);
  return value;
}

__global__ void add(const float* a, const float* b, float* sum, int n) {
  const int i = own_index();
  if (i < n) sum[i] = a[i] + b[i];
}

__global__ void tiny_input(float* data) { data[own_index()] = 1; }

__global__ void grid_stride(const float* x, float* y, int n) {
  for (int i = own_index(); i < n; i += gridDim.x * blockDim.x)
    y[i] += 2 * x[i];
}

__global__ void coarse_on_small_input(const float* in, float* out) {
  for (int i = 0; i < 8; ++i)
    out[i * kCount / 8 + own_index()] = in[i * kCount / 8 + own_index()];
}

__global__ void wide_copy(const float4* in, float4* out) { out[own_index()] = in[own_index()]; }

__global__ void add_doubles(const double* in, double* out) {
  out[own_index()] = 0.1 * in[own_index()] + 1;
}

__global__ void unaligned_stencil(const float* in, float* out) {
  const int i = own_index();
  if (i > 0 && i < kCount - 1) out[i] = in[i - 1] + in[i] + in[i + 1];
}

__global__ void stencil_with_halo(const float* in, float* out) {
  __shared__ float tile[kThreads + 6];
  const int i = own_index() + 3;
  tile[threadIdx.x + 3] = in[i];
  if (threadIdx.x < 3) {
    tile[threadIdx.x] = in[i - 3];
    tile[threadIdx.x + 3 + kThreads] = in[i + kThreads];
  }
  __syncthreads();
  float sum = 0;
  for (int offset = 0; offset < 7; ++offset)
    sum += tile[threadIdx.x + offset];
  out[i] = sum;
}

__global__ void greyscale(const unsigned char* rgb, unsigned char* grey) {
  const int i = own_index();
  grey[i] = 0.299F * rgb[3 * i] + 0.587F * rgb[3 * i + 1] + 0.114F * rgb[3 * i + 2];
}

template <int kTile>
__global__ void padded_transpose(const float* in, float* out) {
  __shared__ float tile[kTile][kTile + 1];
  const int x = blockIdx.x * kTile;
  const int y = blockIdx.y * kTile;
  tile[threadIdx.y][threadIdx.x] = in[(y + threadIdx.y) * 2 * kSide + x + threadIdx.x];
  __syncthreads();
  out[(x + threadIdx.y) * 2 * kSide + y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void tiled_product(const float* a, const float* b, float* c, int depth) {
  __shared__ float a_tile[16][16];
  __shared__ float b_tile[16][16];
  const int row = blockIdx.y * 16 + threadIdx.y;
  const int column = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < depth; start += 16) {
    a_tile[threadIdx.y][threadIdx.x] = a[row * depth + start + threadIdx.x];
    b_tile[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * kSide + column];
    __syncthreads();
    for (int i = 0; i < 16; ++i)
      sum += a_tile[threadIdx.y][i] * b_tile[i][threadIdx.x];
    __syncthreads();
  }
  c[row * kSide + column] = sum;
}

__global__ void tensor_product(const half* a, const half* b, float* c, int depth) {
  using namespace nvcuda::wmma;
  const int row = (blockIdx.y * blockDim.y + threadIdx.y) * 16;
  const int column = blockIdx.x * 16;
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 0.0F);
  for (int start = 0; start < depth; start += 16) {
    load_matrix_sync(left, a + row * depth + start, depth);
    load_matrix_sync(right, b + column * depth + start, depth);
    mma_sync(sums, left, right, sums);
  }
  store_matrix_sync(c + row * 2 * kSide + column, sums, 2 * kSide, mem_row_major);
}

// Each thread's four loads look like a four-way conflict, until ptxas makes one load of them.
__global__ void four_neighbours(const float4* in, float* out) {
  __shared__ float4 fours[kThreads];
  fours[threadIdx.x] = in[own_index()];
  __syncthreads();
  const float* four = reinterpret_cast<float*>(fours) + 4 * (threadIdx.x ^ 32);
  out[own_index()] = four[0] + four[1] + four[2] + four[3];
}

__global__ void shared_tree(const float* in, float* sums) {
  __shared__ float tree[kThreads];
  tree[threadIdx.x] = in[own_index()];
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) tree[threadIdx.x] += tree[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = tree[0];
}

__global__ void last_pass(const float* sums, int n, float* total) {
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += 32)
    sum += sums[i];
  sum = warp_sum(sum);
  if (threadIdx.x == 0) *total = sum;
}

__global__ void atomic_for_each_block(const float* in, float* total) {
  __shared__ float sums[kThreads / 32];
  const float sum = warp_sum(in[own_index()]);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  const float all = warp_sum(threadIdx.x < kThreads / 32 ? sums[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(total, all);
}

__global__ void atomic_for_each_warp(const float* in, float* total) {
  const float sum = warp_sum(in[own_index()]);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void private_histogram(unsigned* bins) {
  __shared__ unsigned own[kThreads];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = own_index(); i < 4 * kCount; i += kCount) {
    atomicAdd(&own[i * i * 2654435761U >> 24], 1);
  }
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

// ptxas makes one update of a warp's.
__global__ void shared_counter(const float* in, unsigned* zeros) {
  __shared__ unsigned count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  if (in[own_index()] == 0) atomicAdd(&count, 1);
  __syncthreads();
  if (threadIdx.x == 0) zeros[blockIdx.x] = count;
}

__global__ void atomic_for_each_element(const float* in, float* out) {
  atomicAdd(&out[own_index()], in[own_index()]);
}

__global__ void branch_by_warp(const float* in, float* out) {
  float x = in[own_index()];
  if (threadIdx.x / 32 % 2 == 0) {
    for (int i = 0; i < 20; ++i)
      x = x * x + 0.25F;
  } else {
    x = sinf(x) + expf(x);
  }
  out[own_index()] = x;
}

__global__ void short_branch(const float* in, float* out) {
  if (threadIdx.x % 3 == 0) out[own_index()] = in[own_index()];
}

__global__ void polynomial(float* data) {
  float x = data[own_index()];
  float terms[4] = {x, x + 1, x + 2, x + 3};
  for (int i = 0; i < 128; ++i) {
    for (float& term : terms)
      term = term * x + 0.5F;
  }
  data[own_index()] = terms[0] + terms[1] + terms[2] + terms[3];
}

// The PTX keeps this array in local memory, and ptxas does not.
__global__ void chosen_register(const float* in, float* out) {
  const float x = in[own_index()];
  const float choices[4] = {x, x * x, x + 1, x - 1};
  out[own_index()] = choices[threadIdx.x % 4];
}

__device__ unsigned scrambled(unsigned x) {
  x *= 2654435761U;
  return (x ^ x >> 15) * 2246822519U >> 8;
}

__global__ void table_in_cache(const float* table, float* out) {
  out[own_index()] = table[scrambled(own_index()) % 256];
}

__global__ void table_in_shared_memory(const float* in, float* out) {
  __shared__ float table[kThreads];
  table[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[own_index()] = table[scrambled(own_index()) % kThreads];
}

__global__ void spread_atomics(float* bins) {
  atomicAdd(&bins[scrambled(own_index()) % kCount], 1);
}

__global__ void sine_of_doubles(double* data) { data[own_index()] = sin(0.01 * own_index()); }

// It takes a slow path that has a double in it.
__global__ void sine_of_huge_angles(float* out) { out[own_index()] = sinf(1e7F + own_index()); }

__global__ void prints(const float* in) {
  if (own_index() == 0) printf("%g\n", in[0]);
}

int main() {
  constexpr size_t kBytes = 8 * kCount * sizeof(float);
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, kBytes);
  cudaMalloc(&out, kBytes);
  cudaMemset(in, 0, kBytes);
  cudaMemset(out, 0, kBytes);
  const auto* halves = reinterpret_cast<const half*>(in);

  add<<<1, kThreads>>>(in, in + kCount, out, 10);
  add<<<kBlocks, kThreads>>>(in, in + kCount, out, kCount - 5);
  tiny_input<<<4, kThreads>>>(out);
  grid_stride<<<kBlocks, kThreads>>>(in, out, 8 * kCount - 5);
  coarse_on_small_input<<<kBlocks / 8, kThreads>>>(in, out);
  wide_copy<<<kBlocks, kThreads>>>(reinterpret_cast<float4*>(in), reinterpret_cast<float4*>(out));
  add_doubles<<<kBlocks, kThreads>>>(reinterpret_cast<double*>(in), reinterpret_cast<double*>(out));
  unaligned_stencil<<<kBlocks, kThreads>>>(in, out);
  stencil_with_halo<<<kBlocks, kThreads>>>(in, out);
  greyscale<<<kBlocks, kThreads>>>(reinterpret_cast<unsigned char*>(in),
                                   reinterpret_cast<unsigned char*>(out));
  padded_transpose<32><<<dim3(16, 16), dim3(32, 32)>>>(in, out);
  padded_transpose<16><<<dim3(32, 32), dim3(16, 16)>>>(in, out);
  tiled_product<<<dim3(16, 16), dim3(16, 16)>>>(in, in + kCount, out, 64);
  tensor_product<<<dim3(32, 8), dim3(32, 4)>>>(halves, halves + kCount, out, 32);
  four_neighbours<<<kBlocks, kThreads>>>(reinterpret_cast<float4*>(in), out);
  shared_tree<<<4 * kBlocks, kThreads>>>(in, out);
  last_pass<<<1, 32>>>(out, 4 * kBlocks, out + kCount);
  atomic_for_each_block<<<kBlocks, kThreads>>>(in, out);
  atomic_for_each_warp<<<kBlocks, kThreads>>>(in, out);
  private_histogram<<<kBlocks, kThreads>>>(reinterpret_cast<unsigned*>(out));
  shared_counter<<<kBlocks, kThreads>>>(in, reinterpret_cast<unsigned*>(out));
  atomic_for_each_element<<<kBlocks, kThreads>>>(in, out);
  branch_by_warp<<<kBlocks, kThreads>>>(in, out);
  short_branch<<<kBlocks, kThreads>>>(in, out);
  polynomial<<<kBlocks, kThreads>>>(in);
  chosen_register<<<kBlocks, kThreads>>>(in, out);
  table_in_cache<<<kBlocks, kThreads>>>(in, out);
  table_in_shared_memory<<<kBlocks, kThreads>>>(in, out);
  spread_atomics<<<kBlocks, kThreads>>>(out);
  sine_of_doubles<<<kBlocks, kThreads>>>(reinterpret_cast<double*>(out));
  sine_of_huge_angles<<<kBlocks, kThreads>>>(out);
  prints<<<kBlocks, kThreads>>>(in);

  cudaFree(in);
  cudaFree(out);
  return cudaGetLastError();
}
