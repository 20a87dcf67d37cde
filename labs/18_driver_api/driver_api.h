/// @file
/// Lab 18: compile a kernel while the program runs, and launch it with no help from the runtime.
///
/// Nothing here may call a function whose name starts with `cuda`. Whatever fails, apart from a
/// destructor or a call that frees something, throws a `std::exception`.
#pragma once

#include <cuda.h>

#include <string>
#include <vector>

/// Compiles CUDA C++ to PTX with NVRTC. If `source` does not compile, the exception's message
/// holds the compiler's log.
std::string compile_to_ptx(const std::string& source);

/// Gives the calling thread a current context on device 0, for as long as it lives.
class Context {
 public:
  /// Works even if nothing in the program has used CUDA yet.
  Context();
  /// Gives the context up, and leaves it no longer current.
  ~Context();
  /// A copy would give the context up twice.
  Context(const Context&) = delete;
  /// As for the copy constructor.
  Context& operator=(const Context&) = delete;

 private:
  CUdevice device_ = 0;
  CUcontext context_ = nullptr;
};

/// A loaded kernel with the parameters `(float* values, int n)`. A context must outlive it.
class Kernel {
 public:
  /// Loads `ptx`, and finds the kernel that has this `name` in it.
  Kernel(const std::string& ptx, const std::string& name);
  /// Unloads the code.
  ~Kernel();
  /// A copy would unload the code twice.
  Kernel(const Kernel&) = delete;
  /// As for the copy constructor.
  Kernel& operator=(const Kernel&) = delete;

  /// Launches at least `n` threads, in x. `n` is at least 1. It need not wait for them.
  void launch(CUdeviceptr values, int n) const;

 private:
  CUmodule module_ = nullptr;
  CUfunction function_ = nullptr;
};

/// The value of `formula` for each of `values`, computed on the GPU. The formula is a C++
/// expression in the float `x`, such as "x * x + 1". `values` may be empty. A context must be
/// current. All the device memory that it allocates is freed.
std::vector<float> evaluate(const std::string& formula, const std::vector<float>& values);
