#include "exec/stand_ins.h"

#include <algorithm>
#include <array>

#include "exec/linker_stand_in.h"
#include "exec/nvcc_stand_in.h"
#include "system/error.h"
#include "system/file_lock.h"
#include "system/text.h"
#include "terminal/terminal.h"

namespace cudalabs::tool {
namespace {

constexpr std::array kLinkers = {"ld", "ld.bfd", "ld.gold", "ld.lld", "ld.mold"};
constexpr const char* kThisProgram = "/proc/self/exe";

/// A copy, unlike a link, knows where it lies, and so which build it belongs to.
void copy_this_program(const fs::path& copy) {
  const std::optional<std::string> program = read_file(kThisProgram);
  if (read_file(copy) == program) return;
  write_file(copy, program.value());
  fs::permissions(copy, fs::status(kThisProgram).permissions());
}

void point(const fs::path& link, const fs::path& target) {
  if (fs::is_symlink(link) && fs::read_symlink(link) == target) return;
  fs::create_directories(link.parent_path());
  fs::remove(link);
  fs::create_symlink(target, link);
}

std::string in_front_of(const char* variable, const fs::path& folder) {
  const std::string rest = environment_variable(variable);
  return folder.string() + (rest.empty() ? "" : ":" + rest);
}

/// Makefiles find the toolkit through these. MAKEFLAGS overrules those that set one themselves.
Environment toolkit_variables(const fs::path& home) {
  if (home.string().find_first_of(" \t$#'\"") != std::string::npos)
    return {};  // Too much for make.
  std::string make_flags = environment_variable("MAKEFLAGS");
  if (!contains(make_flags, "-- ")) make_flags += " --";
  Environment variables;
  for (const char* name :
       {"CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDA_DIR", "CUDA_INSTALL_PATH"}) {
    variables[name] = home;
    make_flags += std::string(" ") + name + "=" + home.string();
  }
  variables["MAKEFLAGS"] = make_flags;
  return variables;
}

}  // namespace

Environment provide_stand_ins(const Checkout& checkout, const Toolchain& toolchain) {
  const fs::path home = checkout.build / "exec";
  const FileLock lock(build_lock(checkout), FileLock::Wait::Quiet);
  copy_this_program(home / "bin/nvcc");
  for (const char* name : kLinkers) {
    point(home / "linkers" / name, "../bin/nvcc");
  }
  point(home / "include", toolchain.toolkit_headers);
  point(home / "lib", toolchain.toolkit_libraries);
  point(home / "lib64", toolchain.toolkit_libraries);

  Environment settings = toolkit_variables(home);
  settings.merge(linker_settings(home));
  settings["PATH"] = in_front_of("PATH", home / "bin");
  settings["NVCC_PREPEND_FLAGS"] =
      std::string(kFlagsForRealNvcc) + environment_variable("NVCC_PREPEND_FLAGS");
  if (!environment_variable("CUDACXX").empty()) settings["CUDACXX"] = home / "bin/nvcc";
  return settings;
}

Environment linker_settings(const fs::path& home) {
  return {{"COMPILER_PATH", in_front_of("COMPILER_PATH", home / "linkers")}};
}

std::optional<int> act_as_stand_in(const Arguments& command_line) {
  const std::string name = fs::path(command_line.front()).filename();
  if (name != "nvcc" && std::ranges::count(kLinkers, name) == 0) return std::nullopt;
  try {
    const fs::path home = fs::canonical(kThisProgram).parent_path().parent_path();
    const Toolchain toolchain = read_toolchain({.root = {}, .build = home.parent_path()});
    const Arguments arguments(command_line.begin() + 1, command_line.end());
    return name == "nvcc" ? act_as_nvcc(toolchain, home, arguments)
                          : act_as_linker(toolchain, name, arguments);
  } catch (const std::exception& error) {
    tell(name + " for the simulator: " + error.what());
    return kExitFailed;
  }
}

}  // namespace cudalabs::tool
