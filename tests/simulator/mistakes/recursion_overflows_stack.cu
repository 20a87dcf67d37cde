// kind: stack-overflow
// A recursive walk down a tree 300 levels deep needs far more than a thread's default stack of 1
// KiB.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

struct Node {
  int left, right;
};

__device__ int height(const Node* tree, int node) {
  if (node < 0) return 0;
  int left = height(tree, tree[node].left);  // <- here
  int right = height(tree, tree[node].right);
  return 1 + max(left, right);
}

__global__ void subtree_heights(const Node* tree, int* out) {
  out[threadIdx.x] = height(tree, threadIdx.x);
}

int main() {
  const int n = 300, threads = 64;
#ifdef FIXED
  cudaDeviceSetLimit(cudaLimitStackSize, 20 * 1024);
#endif
  std::vector<Node> tree(n);  // what inserting sorted keys gives: one long branch
  for (int i = 0; i < n; i++)
    tree[i] = {i + 1 < n ? i + 1 : -1, -1};
  Node* d_tree;
  int *d_out, out[threads] = {};
  cudaMalloc(&d_tree, n * sizeof(Node));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_tree, tree.data(), n * sizeof(Node), cudaMemcpyHostToDevice);
  subtree_heights<<<1, threads>>>(d_tree, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  cudaFree(d_tree);
  cudaFree(d_out);
  bool ok = true;
  for (int i = 0; i < threads; i++)
    ok = ok && out[i] == n - i;
  std::puts(ok ? "result: ok" : "result: wrong");
  return ok ? 0 : 1;
}
