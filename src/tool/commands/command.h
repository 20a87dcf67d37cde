/// @file
/// How a command describes itself. Only command_line.cpp sees CLI11, which is slow to compile.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace cudalabs::tool {

/// An option, such as "--json", or a positional argument, such as "LAB".
struct Option {
  std::string name;
  /// Where the value goes. A bool makes it a flag, and a vector lets it be given many times.
  std::variant<bool*, std::string*, std::vector<std::string>*> value;
  std::string help;
  std::string placeholder = {};  ///< Stands for the value in the help: "FILE".
};

/// One of the words that may follow `scripts/lab`.
struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Option> options;
  std::function<int()> run;  ///< Returns the exit status. It owns what the options point to.
  std::vector<std::string>* after_dashes = nullptr;  ///< Receives what follows `--`, if allowed.
  /// Takes arguments away before `options` are read. It is for those that CLI11 cannot spell.
  std::function<void(std::vector<std::string>& arguments)> take_first = {};
  /// If set, it takes the place of all the above but the name and the summary.
  std::function<int(const std::vector<std::string>& command_line)> run_unparsed = {};
};

}  // namespace cudalabs::tool
