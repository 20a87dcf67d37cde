// The sizes, inputs and right answers that the CUDA and the OpenCL program share.
#pragma once

#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int kBlock = 256;
constexpr int kTile = 16;

// The arguments are "vecadd", "matmul" or "reduce", and then how many times the usual data to take.
struct Workload {
  Workload(int argc, char** argv) : name(argc > 1 ? argv[1] : "vecadd") {
    n = name == "matmul" ? 256 : (argc > 2 ? std::atoi(argv[2]) : 1) << 20;
    const int count = name == "matmul" ? n * n : n;
    // Small integers keep float arithmetic exact, whatever its order.
    for (int i = 0; i < count; ++i) {
      a.push_back(static_cast<float>(i % 7));
      b.push_back(static_cast<float>(i % 5));
    }
    result.resize(name == "reduce" ? n / kBlock : count);
  }

  [[nodiscard]] float expected(int i) const {
    if (name == "vecadd") return a[i] + b[i];
    const bool is_matrix = name == "matmul";
    float sum = 0;
    for (int k = 0; k < (is_matrix ? n : kBlock); ++k) {
      sum += is_matrix ? a[i / n * n + k] * b[k * n + i % n] : a[i * kBlock + k];
    }
    return sum;
  }

  template <typename Launch>
  void time(Launch launch_and_wait) {
    const auto start = std::chrono::steady_clock::now();
    launch_and_wait();
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  // Prints the kernel's seconds and the process's peak MiB. Returns the exit status.
  [[nodiscard]] int report() const {
    for (int i = 0; i < static_cast<int>(result.size()); ++i) {
      if (result[i] == expected(i)) continue;
      std::fprintf(stderr, "%s: element %d is wrong\n", name.c_str(), i);
      return 1;
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%.4f %ld\n", seconds, usage.ru_maxrss / 1024);
    return 0;
  }

  std::string name;
  int n = 0;  // elements, or the side of the matrices
  std::vector<float> a;
  std::vector<float> b;
  std::vector<float> result;
  double seconds = 0;
};
