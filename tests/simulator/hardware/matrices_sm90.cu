// Tensor cores: which lane holds which element of each fragment, and what the products are. The
// inputs are small whole numbers, so every sum is exact.
#include <mma.h>

#include <cstring>
#include <utility>

#include "recording.h"

namespace wmma = nvcuda::wmma;
using Word = unsigned long long;

constexpr int kStride = 256;  // in elements; a multiple of what every type needs
constexpr int kElements = 32 * kStride;
constexpr int kResults = 1024;

std::vector<void*> allocations;

void free_all() {
  for (void* allocation : std::exchange(allocations, {})) {
    cudaFree(allocation);
  }
}

template <typename T>
T* managed(int count, auto value_at) {
  T* values = nullptr;
  cudaMallocManaged(&values, count * sizeof(T));
  allocations.push_back(values);
  for (int i = 0; i < count; ++i) {
    values[i] = static_cast<T>(value_at(i));
  }
  return values;
}

template <typename T>
T* small_numbers(int count, std::uint64_t state) {
  return managed<T>(count, [&](int) { return static_cast<int>(next_random(state) >> 61) - 3; });
}

template <typename T>
void print_array(const std::string& name, const T* values, int count) {
  cudaDeviceSynchronize();
  std::vector<std::uint64_t> results(count);
  for (int i = 0; i < count; ++i) {
    std::memcpy(&results[i], &values[i], sizeof(T));
  }
  print_exact(name, results);
}

// WMMA

template <typename Fragment>
__device__ void show(const Fragment& fragment, Word* out) {
  for (int i = 0; i < fragment.num_storage_elements; ++i) {
    Word bits = 0;
    memcpy(&bits, &fragment.x[i], sizeof fragment.x[i]);
    out[threadIdx.x * 32 + i] = bits;
  }
}

template <int M, int N, int K, typename In, typename Stored, typename Sum, typename LayoutA,
          typename LayoutB>
__global__ void multiply(const Stored* a, const Stored* b, const Sum* c, Sum* d, Word* held,
                         wmma::layout_t layout) {
  wmma::fragment<wmma::matrix_a, M, N, K, In, LayoutA> left;
  wmma::fragment<wmma::matrix_b, M, N, K, In, LayoutB> right;
  wmma::fragment<wmma::accumulator, M, N, K, Sum> sum;
  wmma::load_matrix_sync(left, a, kStride);
  wmma::load_matrix_sync(right, b, kStride);
  wmma::load_matrix_sync(sum, c, kStride, layout);
  show(left, held);
  show(right, held + kResults);
  show(sum, held + 2 * kResults);
  if constexpr (std::is_same_v<In, wmma::experimental::precision::b1>) {
    wmma::bmma_sync(sum, left, right, sum);
  } else {
    wmma::mma_sync(sum, left, right, sum);
  }
  wmma::store_matrix_sync(d, sum, 32, layout);
}

// An element's bits tell its place: its line in memory, and then where in that line it is.
template <typename T>
T* numbered() {
  T* values = managed<T>(kElements, [](int) { return 0; });
  for (int i = 0; i < kElements; ++i) {
    const Word line = i / kStride, place = i % kStride;
    const Word bits = sizeof(T) > 1 ? line << 8 | place : line * 16 + place + line / 16 * 7;
    std::memcpy(&values[i], &bits, sizeof(T));
  }
  return values;
}

template <int M, int N, int K, typename In, typename Stored, typename Sum, typename LayoutA,
          typename LayoutB>
void try_wmma(const std::string& name, wmma::layout_t layout) {
  const auto kernel = multiply<M, N, K, In, Stored, Sum, LayoutA, LayoutB>;
  Sum* d = managed<Sum>(kResults, [](int) { return 0; });
  Word* held = managed<Word>(3 * kResults, [](int) { return 0; });
  kernel<<<1, 32>>>(small_numbers<Stored>(kElements, 1), small_numbers<Stored>(kElements, 2),
                    small_numbers<Sum>(kElements, 3), d, held, layout);
  print_array(name + " product", d, kResults);
  kernel<<<1, 32>>>(numbered<Stored>(), numbered<Stored>(), numbered<Sum>(), d, held, layout);
  print_array(name + " a", held, kResults);
  print_array(name + " b", held + kResults, kResults);
  print_array(name + " c", held + 2 * kResults, kResults);
  free_all();
}

#define NAME(m, n, k, In, Sum) "wmma " #m "x" #n "x" #k " " #In " " #Sum
#define ROW_COL(m, n, k, In, Stored, Sum)                                                      \
  try_wmma<m, n, k, In, Stored, Sum, wmma::row_major, wmma::col_major>(NAME(m, n, k, In, Sum), \
                                                                       wmma::mem_row_major);
#define BOTH_WAYS(m, n, k, In, Stored, Sum)                             \
  ROW_COL(m, n, k, In, Stored, Sum)                                     \
  try_wmma<m, n, k, In, Stored, Sum, wmma::col_major, wmma::row_major>( \
      NAME(m, n, k, In, Sum) " transposed", wmma::mem_col_major);
#define ALL_SHAPES(In, Sum)          \
  BOTH_WAYS(16, 16, 16, In, In, Sum) \
  BOTH_WAYS(32, 8, 16, In, In, Sum) BOTH_WAYS(8, 32, 16, In, In, Sum)

void try_all_wmma() {
  using wmma::experimental::precision::b1, wmma::experimental::precision::s4;
  using wmma::experimental::precision::u4, wmma::precision::tf32;
  ALL_SHAPES(half, float)
  ALL_SHAPES(half, half)
  ALL_SHAPES(nv_bfloat16, float)
  ALL_SHAPES(signed char, int)
  ROW_COL(16, 16, 16, unsigned char, unsigned char, int)
  BOTH_WAYS(16, 16, 8, tf32, float, float)
  BOTH_WAYS(8, 8, 4, double, double, double)
  ROW_COL(8, 8, 32, s4, int, int)
  ROW_COL(8, 8, 32, u4, int, int)
  ROW_COL(8, 8, 128, b1, int, int)
}

// PTX. A form reads a0-a7, b0-b3 and c0-c3, and changes c0-c3.

#define REGISTERS(type) \
  "{ .reg ." type       \
  " a<8>, b<4>, c<4>; .reg .b32 row; .reg .pred p; .shared .align 16 .b32 tile[128];"

constexpr int kWordsOfLane = 16;

// clang-format off
#define KERNEL(name, type, text)                                                          \
  __global__ void name(Word* words) {                                                     \
    asm volatile(REGISTERS(type)                                                          \
        "ld." type " a0, [%0]; ld." type " a1, [%0+8]; ld." type " a2, [%0+16];"          \
        "ld." type " a3, [%0+24]; ld." type " a4, [%0+32]; ld." type " a5, [%0+40];"      \
        "ld." type " a6, [%0+48]; ld." type " a7, [%0+56]; ld." type " b0, [%0+64];"      \
        "ld." type " b1, [%0+72]; ld." type " b2, [%0+80]; ld." type " b3, [%0+88];"      \
        "ld." type " c0, [%0+96]; ld." type " c1, [%0+104]; ld." type " c2, [%0+112];"    \
        "ld." type " c3, [%0+120]; mov.u32 row, tile; add.u32 row, row, %1;" text ";"     \
        "st." type " [%0+96], c0; st." type " [%0+104], c1; st." type " [%0+112], c2;"    \
        "st." type " [%0+120], c3; }"                                                     \
        : : "l"(words + threadIdx.x * kWordsOfLane), "r"(threadIdx.x * 5 % 32 * 16), "r"(threadIdx.x) : "memory"); \
  }

#define A1 "{a0}, "
#define A2 "{a0, a1}, "
#define A4 "{a0, a1, a2, a3}, "
#define B1 "{b0}, "
#define B2 "{b0, b1}, "
#define C2 "{c0, c1}"
#define C4 "{c0, c1, c2, c3}"
#define MMA(shape, types, a, b, c) "mma.sync.aligned." shape ".row.col." types " " c ", " a b c
#define FILL_TILE "st.shared.v4.b32 [row], {a0, a1, a2, a3}; bar.warp.sync -1; mov.u32 row, tile; mad.lo.u32 row, %2, 16, row;"
#define READ_TILE "; bar.warp.sync -1; mov.u32 row, tile; mad.lo.u32 row, %2, 16, row; ld.shared.v4.b32 " C4 ", [row]"

// Each has a name, the registers' type, the types of the factors and of the sums, and its text.
#define FORMS(X) \
  X(f16_k8, "b32", half, float, MMA("m16n8k8", "f32.f16.f16.f32", A2, B1, C4)) \
  X(f16_k16, "b32", half, float, MMA("m16n8k16", "f32.f16.f16.f32", A4, B2, C4)) \
  X(f16_sums, "b32", half, half, MMA("m16n8k16", "f16.f16.f16.f16", A4, B2, C2)) \
  X(bf16_k8, "b32", nv_bfloat16, float, MMA("m16n8k8", "f32.bf16.bf16.f32", A2, B1, C4)) \
  X(bf16_k16, "b32", nv_bfloat16, float, MMA("m16n8k16", "f32.bf16.bf16.f32", A4, B2, C4)) \
  X(tf32_k4, "b32", float, float, MMA("m16n8k4", "f32.tf32.tf32.f32", A2, B1, C4)) \
  X(tf32_k8, "b32", float, float, "or.b32 a0, a0, 0x1FFF;" MMA("m16n8k8", "f32.tf32.tf32.f32", A4, B2, C4)) \
  X(e4m3, "b32", half, float, MMA("m16n8k32", "f32.e4m3.e5m2.f32", A4, B2, C4)) \
  X(f64_m8, "f64", double, double, MMA("m8n8k4", "f64.f64.f64.f64", A1, B1, C2)) \
  X(f64_k8, "f64", double, double, MMA("m16n8k8", "f64.f64.f64.f64", A4, B2, C4)) \
  X(f64_k16, "f64", double, double, MMA("m16n8k16", "f64.f64.f64.f64", "{a0, a1, a2, a3, a4, a5, a6, a7}, ", "{b0, b1, b2, b3}, ", C4)) \
  X(s8_m8, "b32", char, int, MMA("m8n8k16", "s32.s8.u8.s32", A1, B1, C2)) \
  X(s8_k16, "b32", char, int, MMA("m16n8k16", "s32.u8.s8.s32", A2, B1, C4)) \
  X(s8_k32, "b32", char, int, "add.s32 c0, c0, 0x7FFFFFF8;" MMA("m16n8k32", "satfinite.s32.s8.s8.s32", A4, B2, C4)) \
  X(s4_m8, "b32", char, int, MMA("m8n8k32", "s32.s4.u4.s32", A1, B1, C2)) \
  X(s4_k64, "b32", char, int, MMA("m16n8k64", "s32.s4.s4.s32", A4, B2, C4)) \
  X(b1_and, "b32", char, int, MMA("m16n8k256", "s32.b1.b1.s32.and.popc", A4, B2, C4)) \
  X(load_x1, "b32", short, int, FILL_TILE "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {c0}, [row]") \
  X(load_x2_trans, "b32", short, int, FILL_TILE "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 " C2 ", [row+16]") \
  X(load_x4, "b32", short, int, FILL_TILE "ldmatrix.sync.aligned.x4.m8n8.shared::cta.b16 " C4 ", [row]") \
  X(store_x4, "b32", short, int, "stmatrix.sync.aligned.m8n8.x4.shared.b16 [row], {a0, a1, a2, a3}" READ_TILE) \
  X(store_x4_trans, "b32", short, int, "stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [row], {a0, a1, a2, a3}" READ_TILE) \
  X(transpose, "b32", short, int, "movmatrix.sync.aligned.m8n8.trans.b16 c0, a0") \
  X(reduce_signed, "b32", char, int, "redux.sync.add.s32 c0, a0, -1; redux.sync.min.s32 c1, a1, -1; redux.sync.max.s32 c2, a2, -1") \
  X(reduce_unsigned, "b32", char, int, "redux.sync.min.u32 c0, a0, -1; redux.sync.max.u32 c1, a1, -1; redux.sync.xor.b32 c2, a2, -1") \
  X(reduce_some, "b32", char, int, "setp.lt.u32 p, %2, 3; @p redux.sync.and.b32 c0, a0, 7; @p redux.sync.or.b32 c1, a1, 7") \
  X(elect, "b32", char, int, "elect.sync c0|p, -1; selp.b32 c1, 1, 0, p") \
  X(copy_in_part, "b32", char, int, "rem.u32 b0, %2, 17; cp.async.cg.shared.global [row], [%0], 16, b0; cp.async.wait_all" READ_TILE) \
  X(copy_or_clear, "b32", char, int, "setp.lt.u32 p, %2, 9; cp.async.ca.shared.global [row], [%0], 8, p; cp.async.ca.shared.global.L2::128B [row+8], [%0+16], 4; cp.async.ca.shared.global [row+12], [%0], 4, 3; cp.async.commit_group; cp.async.wait_group 0" READ_TILE)
// clang-format on

#define DEFINE(name, type, In, Sum, text) KERNEL(name, type, text)
FORMS(DEFINE)

template <typename In, typename Sum>
void try_form(const char* name, void (*kernel)(Word*)) {
  constexpr int kWords = 32 * kWordsOfLane;
  const auto* factors = reinterpret_cast<Word*>(small_numbers<In>(kWords * 8 / sizeof(In), 4));
  const auto* sums = reinterpret_cast<Word*>(small_numbers<Sum>(kWords * 8 / sizeof(Sum), 5));
  Word* words =
      managed<Word>(kWords, [&](int i) { return (i % kWordsOfLane < 12 ? factors : sums)[i]; });
  kernel<<<1, 32>>>(words);
  print_array(name, words, kWords);
  free_all();
}

int main() {
  try_all_wmma();
#define TRY(name, type, In, Sum, text) try_form<In, Sum>(#name, name);
  FORMS(TRY)
}
