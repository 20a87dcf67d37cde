// The kernels of kernels.cu in OpenCL.
kernel void vecadd(global const float* a, global const float* b, global float* c, int n) {
  const int i = get_global_id(0);
  if (i < n) c[i] = a[i] + b[i];
}

kernel void matmul(global const float* a, global const float* b, global float* c, int n) {
  local float tile_a[16][16];
  local float tile_b[16][16];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    tile_a[y][x] = a[row * n + start + x];
    tile_b[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k) {
      sum += tile_a[y][k] * tile_b[k][x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

kernel void reduce(global const float* a, global const float* unused, global float* c, int n) {
  local float part[256];
  const int t = get_local_id(0);
  const int i = get_global_id(0);
  part[t] = i < n ? a[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
    if (t < gap) part[t] += part[t + gap];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) c[get_group_id(0)] = part[0];
}
