// kind: shared-race
// There is no barrier between filling the tile and using it, so threads read slots that others have
// yet to write.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

constexpr int TILE = 128;

__global__ void rank_scores(const int* score, int* rank, int n) {
  __shared__ int tile[TILE];
  int i = blockIdx.x * TILE + threadIdx.x, mine = score[i], below = 0;
  for (int base = 0; base < n; base += TILE) {
    tile[threadIdx.x] = score[base + threadIdx.x];  // <- here
#ifdef FIXED
    __syncthreads();
#else
    // the tile is assumed to be full already
#endif
    for (int k = 0; k < TILE; k++)
      below += tile[k] < mine;  // <- here
    __syncthreads();
  }
  rank[i] = below;
}

int main() {
  const int n = 1024;
  std::vector<int> score(n), rank(n);
  for (int i = 0; i < n; i++)
    score[i] = i * 37 % n;  // a shuffle of 0..n-1
  int *d_score, *d_rank;
  cudaMalloc(&d_score, n * sizeof(int));
  cudaMalloc(&d_rank, n * sizeof(int));
  cudaMemcpy(d_score, score.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  rank_scores<<<n / TILE, TILE>>>(d_score, d_rank, n);
  cudaMemcpy(rank.data(), d_rank, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_score);
  cudaFree(d_rank);
  bool ok = rank == score;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
