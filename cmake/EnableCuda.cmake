# Enables the CUDA language and finds the toolkit's headers and libraries.

# The simulator runs PTX, and compute_75 is the oldest kind that CUDA 13 can write.
set(CMAKE_CUDA_ARCHITECTURES 75-virtual)
# Each program chooses its runtime when it is linked: NVIDIA's or the simulator.
set(CMAKE_CUDA_RUNTIME_LIBRARY None)

enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "The labs need CUDA 12 or newer, but ${CMAKE_CUDA_COMPILER} is version "
                      "${CMAKE_CUDA_COMPILER_VERSION}. `scripts/lab` installs a newer one.")
endif()
find_package(CUDAToolkit REQUIRED)
