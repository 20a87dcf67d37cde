__constant__ int base;

// Has the name of a function in main.cu, and must not be taken for it.
static __device__ __noinline__ int own_value() { return base / 5; }

__device__ int add_base(int value) { return value + base + own_value(); }
