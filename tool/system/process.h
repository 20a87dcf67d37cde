/// @file
/// Running other programs. No shell is involved, so arguments need no quoting.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cudalabs::tool {

using Arguments = std::vector<std::string>;
using Environment = std::map<std::string, std::string>;

/// A program to run.
struct Process {
  Arguments arguments;           ///< The first is the program, which is looked up in PATH.
  Environment environment = {};  ///< Added to this process's own.
};

/// How a program ended.
struct Outcome {
  int status = 0;      ///< As a shell gives it: 127 if it could not start, 128 + N after signal N.
  int signal = 0;      ///< The signal that ended it, if one did.
  std::string output;  ///< Standard output and error together, if they were captured.

  [[nodiscard]] bool succeeded() const { return status == 0; }
};

/// Runs a program with no input and collects what it prints. `on_line` sees lines as they come.
Outcome capture(const Process& process, const std::function<void(std::string_view)>& on_line = {});

/// Runs a program on this process's own input and output. Ctrl-C is the program's to handle.
Outcome run_attached(const Process& process);

/// Runs one step of a build or an installation, quietly but for a status line.
/// @throws Error with `failure` and the end of the output, if the step fails.
void run_step(const Process& process, std::string_view failure);

/// Whether PATH has a program of this name.
bool is_installed(std::string_view program);

/// The variable's value; empty if it is not set.
std::string environment_variable(const char* name);

/// How many cores this process may run on.
std::size_t usable_cores();

/// Adds `more` to the end of `arguments`.
void append(Arguments& arguments, const Arguments& more);

}  // namespace cudalabs::tool
