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

bool is_simulated(const std::string& library) {
  const Arguments simulated = {"cuda", "cudart", "cublas", "cufft", "curand", "cusparse"};
  return std::ranges::count(simulated, library) > 0;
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
  bool has_replaced = false;
  for (const std::string& argument : with_files_read(arguments)) {
    const bool names_the_result = command.back() == "-o" || command.back() == "-soname";
    if (names_the_result || !is_simulated(library_named_by(argument))) {
      command.push_back(argument);
      continue;
    }
    // The path in the program lets it run by itself, outside `exec`.
    append(command, {"--push-state", "--no-as-needed", "-Bdynamic", toolchain.simulator,
                     "--pop-state", "-rpath=" + toolchain.simulator.parent_path().string()});
    has_replaced = true;
  }
  if (!has_replaced) {
    command = {linker};
    append(command, arguments);
  }
  return run_attached({command}).status;
}

}  // namespace cudalabs::tool
