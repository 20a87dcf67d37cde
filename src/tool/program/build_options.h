/// @file
/// Lets a command that builds a program take nvcc's options among its own.
#pragma once

#include "grading/program/program.h"
#include "program/nvcc_options.h"

namespace cudalabs::tool {

class BuildOptions {
 public:
  /// Moves nvcc's options out of `arguments`.
  void take_from(Arguments& arguments);

  /// @throws Error for an option that cannot be honoured.
  void apply_to(Program& program) const;

  [[nodiscard]] TargetNeeds needs_of(const Program& program) const;

  [[nodiscard]] bool empty() const { return words_.empty(); }

  /// The file that -o names; empty if there is none.
  [[nodiscard]] fs::path output() const;

 private:
  std::vector<NvccWord> words_;
};

/// Warns of OpenMP pragmas that the compiler will drop without a word.
void warn_of_unused_openmp(const Program& program);

}  // namespace cudalabs::tool
