// One call of a simulated library: it judges the arguments, and queues the work.
//
// The libraries do not include NVIDIA's headers for cuBLAS, cuSPARSE and cuFFT, which a small
// toolkit lacks and a learner may add later. They declare the same C interface, with a number for
// each handle. tests/simulator/hardware/ calls them through the real headers.
#pragma once

#include <functional>

#include "libraries/job.h"

namespace cudalabs::sim {

// A library's numbers for the failures that all of them have.
struct StatusCodes {
  int no_device;
  int bad_handle;
  int invalid_value;
  int execution_failed;
};

// What a handle of cuBLAS or cuSPARSE holds.
struct LibraryContext {
  cudaStream_t stream = nullptr;
  bool scalars_are_on_device = false;
  int math_mode = 0;
};

// A size or a step, with the name that NVIDIA's manual gives it.
struct Named {
  const char* name;
  Index value;
};

class Call {
 public:
  // Leaves the library's function with a status.
  struct Failed {
    int status;
  };

  Call(Runtime& runtime, std::string_view name, const StatusCodes& codes)
      : runtime_(runtime), name_(name.substr(0, name.rfind("_v2"))), codes_(codes) {}

  [[nodiscard]] Runtime& runtime() const { return runtime_; }
  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] const StatusCodes& codes() const { return codes_; }

  // These report why the library refuses the call, and fail. The first is only a warning, since a
  // program may ask for something in order to learn whether it is supported.
  [[noreturn]] void refuse(int status, const std::string& problem) const;
  [[noreturn]] void reject(int status, Kind kind, const std::string& problem,
                           std::string advice) const;

  // These refuse an invalid value.
  void require(bool condition, const char* problem) const;
  void require_sizes(std::initializer_list<Named> sizes) const;
  void require_choice(Named choice, int count) const;

  // Fails as making a handle does on a machine with no usable GPU.
  void require_device() const;

  // Rejects a pointer that the host is about to use, if only the device can.
  void require_on_host(const char* name, const void* pointer, std::string advice) const;

  template <typename T, typename Value>
  void give(T* result, const Value& value) const {
    require(result != nullptr, "the pointer for its result is null");
    *result = static_cast<T>(value);
  }

  // These describe the operands of the work that queue() is then given.
  Operand array(std::string name, const void* start, cudaDataType type, Index count);
  Operand vector(const char* name, const void* start, cudaDataType type, Index count,
                 Named increment);
  Operand matrix(const char* name, const void* start, cudaDataType type, Index rows, Index columns,
                 Named leading_dimension);
  Scalar scalar(const char* name, const void* pointer, cudaDataType type,
                const LibraryContext& context);

  // Nothing, if the pointer mode puts the scalar on the host.
  std::optional<Operand> scalar_on_device(const char* name, const void* pointer, cudaDataType type,
                                          const LibraryContext& context);

  enum class Host : std::uint8_t { GoesOn, Waits };
  void queue(cudaStream_t stream, std::function<void(Job&)> work, Host host = Host::GoesOn);

 private:
  Runtime& runtime_;
  std::string_view name_;
  const StatusCodes& codes_;
  std::vector<const void*> pointers_;
};

// Runs `body` as the function `name`. Returns 0, every library's success, unless the call fails.
int library_call(std::string_view name, const StatusCodes& codes,
                 const std::function<void(Call&)>& body);

}  // namespace cudalabs::sim
