/// @file
/// Picks the errors and warnings out of what nvcc and its parts print, and adds their cures.
#pragma once

#include <string>
#include <vector>

#include "system/files.h"

namespace cudalabs {

struct Diagnostic {
  std::string file;
  int line = 0;  ///< 0 if it is not known.
  bool is_error = false;
  std::string message;
  std::string cure = {};     ///< Empty if cures.cpp has none.
  std::string finding = {};  ///< As in Cure.
};

struct SourceFile {
  fs::path path;
  std::string text;
};

std::vector<SourceFile> read_sources(const std::vector<fs::path>& paths);

struct ExplainedLog {
  std::string text;  ///< The log, with each cure after the first message that calls for it.
  std::vector<Diagnostic> diagnostics;
};

/// ptxas and nvlink name a function but no line, so that is looked for in `sources`.
ExplainedLog explain_log(const std::string& log, const std::vector<SourceFile>& sources);

}  // namespace cudalabs
