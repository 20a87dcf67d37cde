/// @file
/// Which CUDA functions a check has caused to be called.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "grader/backend.h"

namespace grading {

/// The calls so far whose names start with `prefix`, the grader's own included. Always 0 on a GPU.
inline long count_calls(std::string_view prefix) {
  if (simulator() == nullptr) return 0;
  return std::ranges::count_if(simulator()->calls(),
                               [&](const std::string& call) { return call.starts_with(prefix); });
}

/// How many bytes the functions whose names start with `prefix`, such as "cublas", have read in
/// device memory so far. Work that is still queued does not count. Always 0 on a GPU.
inline std::uint64_t bytes_read_by_library(std::string_view prefix) {
  if (simulator() == nullptr) return 0;
  std::uint64_t bytes = 0;
  for (const sim::LibraryCall& call : simulator()->library_calls()) {
    if (call.function.starts_with(prefix)) bytes += call.bytes_read;
  }
  return bytes;
}

}  // namespace grading
