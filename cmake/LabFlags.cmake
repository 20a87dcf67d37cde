# How nvcc compiles a lab. These flags do not depend on the build type, and neither does a verdict.

set(CUDALABS_NVCC_FLAGS
  -std=c++20
  -lineinfo           # Lets the simulator name the line of a kernel,
  -Xcompiler=-g1,-Og  # and of host code. More optimisation would lose some of those lines.
  -Xcompiler=-Wall
  --no-compress)      # Leaves the PTX readable.

# The simulator runs PTX, and compute_75 is the oldest kind that CUDA 13 can write.
set(CUDALABS_PTX_ARCHITECTURE 75)
