// A library's work as it runs in its stream: it reaches device memory, and checks each operand.
#pragma once

#include <exception>

#include "libraries/operand.h"
#include "runtime/runtime.h"

namespace cudalabs::sim {

class Job {
 public:
  // Ends a job whose finding has been reported.
  struct Abandoned : std::exception {};

  Job(Runtime& runtime, Work& work, LibraryCall& record)
      : runtime_(runtime), work_(work), record_(record) {}

  Dense load(const Operand& operand, Operation operation = Operation::AsStored);
  Number load(const Scalar& scalar);
  void store(const Operand& operand, const Dense& values);

  // `factor` times the operand, which is not read if the factor is 0.
  Dense load_scaled(Number factor, const Operand& operand,
                    Operation operation = Operation::AsStored);

  // The same for `beta` times what an output holds so far.
  Dense load_output(Number beta, Operand output);

  // Element `index` of an array of device pointers.
  Address load_pointer(const Operand& pointers, Index index);

  // The buffer that holds all of an operand, which must not be empty. Else the job is abandoned.
  Buffer& locate(const Operand& operand, AccessKind kind);

  // `problem` follows the function's name.
  [[noreturn]] void abandon(Kind kind, const std::string& problem, const Buffer* buffer,
                            std::string_view advice);

 private:
  // Elements of one column that lie side by side.
  struct Run {
    Index row;
    Index column;
    Index count;
    std::uint64_t offset;  // in the buffer
    std::uint64_t bytes;
  };

  template <typename Visit>
  void for_each_run(const Operand& operand, const Buffer& buffer, AccessKind kind, Visit visit);

  bool report_if_unwritten(const Operand& operand, Buffer& buffer, const Run& run);
  void report(Kind kind, const std::string& problem, const Buffer* buffer, std::string_view advice);
  void fault(cudaError_t error);

  Runtime& runtime_;
  Work& work_;
  LibraryCall& record_;
};

}  // namespace cudalabs::sim
