// A file of cases is one program. With no argument it lists them; with a name it runs that one.
//
//   CASE(name, "kind", "words") { ... }
//
// The case's first finding must be of that kind, contain the words, and point (itself or through a
// note) at every line that is marked `// <- name`. The kind "none" is for a correct program, which
// checks its own results with REQUIRE and so can be run on a GPU too.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

struct Case {
  const char* name;
  const char* kind;
  const char* words;
  void (*run)();
};

inline std::vector<Case> cases;

#define CASE(name, kind, words)                                                         \
  void case_##name();                                                                   \
  const bool added_##name = (cases.push_back({#name, kind, words, case_##name}), true); \
  void case_##name()

#define CORRECT(name) CASE(name, "none", "")

#define REQUIRE(condition)                                                         \
  if (!(condition)) {                                                              \
    std::fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition); \
    std::exit(3);                                                                  \
  }

// Device memory that frees itself.
template <typename T>
class Array {
 public:
  // Leaves the elements unwritten.
  explicit Array(int size) : size_(size) { cudaMalloc(&data_, size * sizeof(T)); }
  explicit Array(const std::vector<T>& values) : Array(static_cast<int>(values.size())) {
    cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice);
  }
  Array(int size, T value) : Array(std::vector<T>(size, value)) {}
  Array(const Array&) = delete;
  ~Array() { cudaFree(data_); }

  operator T*() const { return data_; }

  std::vector<T> to_host() const {
    std::vector<T> values(size_);
    cudaMemcpy(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost);
    return values;
  }
  T at(int index) const { return to_host()[index]; }

 private:
  T* data_ = nullptr;
  int size_;
};

template <typename T>
T* pinned(int size) {
  T* memory = nullptr;
  cudaMallocHost(&memory, size * sizeof(T));
  return memory;
}

struct Stream {
  explicit Stream(unsigned flags = cudaStreamDefault) { cudaStreamCreateWithFlags(&handle, flags); }
  ~Stream() { cudaStreamDestroy(handle); }
  operator cudaStream_t() const { return handle; }
  cudaStream_t handle = nullptr;
};

inline std::vector<int> counting_to(int size) {
  std::vector<int> values(size);
  for (int i = 0; i < size; ++i) {
    values[i] = i;
  }
  return values;
}

__device__ inline int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

constexpr unsigned kWholeWarp = 0xffffffff;

int main(int argc, char** argv) {
  for (const Case& one : cases) {
    if (argc < 2) {
      std::printf("%s\t%s\t%s\n", one.name, one.kind, one.words);
    } else if (std::strcmp(argv[1], one.name) == 0) {
      one.run();
      return 0;
    }
  }
  return argc < 2 ? 0 : 4;
}
