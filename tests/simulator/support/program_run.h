// Runs a program that is linked with the simulator, and reads the findings that it prints.
#pragma once

#include <string>
#include <vector>

#include "system/process.h"

namespace cudalabs::sim::testing {

struct PrintedFinding {
  std::string kind;
  bool is_error = false;
  std::vector<int> lines;  // its own and its notes'
  std::string text;
};

struct ProgramRun {
  int exit_status = 0;  // 128 plus the signal, if one ended it
  std::string out;
  std::string err;
  std::vector<PrintedFinding> findings;
};

ProgramRun run_program(const Arguments& command, const Environment& settings = {});

// The numbers of the lines that end in a `// <- ...` comment that holds `word`.
std::vector<int> marked_lines(const std::string& source_path, const std::string& word);

}  // namespace cudalabs::sim::testing
