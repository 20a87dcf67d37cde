#include "exec/linker_stand_in.h"

#include <algorithm>

#include "system/text.h"

namespace cudalabs::tool {
namespace {

/// "cublas" for -lcublas, -lcublas_static or /opt/lib/libcublas.so.13. Empty for other arguments.
std::string library_named_by(const std::string& argument) {
  std::string name;
  const std::string file = fs::path(replace_all(argument, "-l:", "")).filename();
  if (file.starts_with("lib") && (file.ends_with(".a") || contains(file, ".so"))) {
    name = file.substr(3, file.find('.') - 3);
  } else if (argument.starts_with("-l")) {
    name = argument.substr(2);
  }
  return replace_all(name, "_static", "");
}

/// The simulator's files that take the place of `library`, if any do.
Arguments replacements_for(const std::string& library, const Toolchain& toolchain) {
  if (library == "cuda" || library == "cudart") return {toolchain.simulator};
  const Arguments simulated = {"cublas", "cufft", "curand", "cusparse"};
  if (std::ranges::count(simulated, library) == 0) return {};
  return {toolchain.simulated_libraries, toolchain.simulator};
}

/// GCC may pass arguments in a file, one to a line, with a backslash before special characters.
Arguments with_files_read(const Arguments& arguments) {
  Arguments all;
  for (const std::string& argument : arguments) {
    const auto text = argument.starts_with('@') ? read_file(argument.substr(1)) : std::nullopt;
    if (!text) all.push_back(argument);
    for (std::string line : split(text.value_or(""), '\n')) {
      for (std::size_t at = line.find('\\'); at != std::string::npos;
           at = line.find('\\', at + 1)) {
        line.erase(at, 1);
      }
      all.push_back(line);
    }
  }
  return all;
}

}  // namespace

int act_as_linker(const Toolchain& toolchain, const std::string& linker,
                  const Arguments& arguments) {
  Arguments command = {linker};
  Arguments replacements;
  for (const std::string& argument : with_files_read(arguments)) {
    const bool names_the_result = command.back() == "-o" || command.back() == "-soname";
    const Arguments files = replacements_for(library_named_by(argument), toolchain);
    if (names_the_result || files.empty()) {
      command.push_back(argument);
    } else if (files.size() > replacements.size()) {
      replacements = files;
    }
  }
  if (replacements.empty()) {
    command = {linker};
    append(command, arguments);
    return run_attached({command}).status;
  }

  // These go first, in their own order: each defines functions in place of the next one's. The path
  // in the program lets it run by itself, outside `exec`.
  Arguments first = {"--push-state", "--no-as-needed", "-Bdynamic"};
  append(first, replacements);
  append(first, {"--pop-state", "-rpath=" + toolchain.simulator.parent_path().string()});
  command.insert(command.begin() + 1, first.begin(), first.end());
  return run_attached({command}).status;
}

}  // namespace cudalabs::tool
