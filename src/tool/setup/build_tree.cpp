#include "setup/build_tree.h"

#include <fmt/format.h>
#include <unistd.h>

#include <map>

#include "setup/toolkit.h"
#include "system/error.h"
#include "system/file_lock.h"
#include "system/text.h"
#include "terminal/step.h"
#include "terminal/terminal.h"

namespace cudalabs::tool {
namespace {

/// Reads lines of the form NAME:TYPE=VALUE.
std::map<std::string, std::string> read_cmake_cache(const fs::path& build) {
  std::map<std::string, std::string> cache;
  for (const std::string& line : split(read_file(build / "CMakeCache.txt").value_or(""), '\n')) {
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos || line.starts_with('#') || line.starts_with('/')) continue;
    cache[line.substr(0, line.find(':'))] = line.substr(equals + 1);
  }
  return cache;
}

/// Lets someone with no network supply libraries, as in FETCHCONTENT_SOURCE_DIR_GOOGLETEST=...
Arguments fetch_content_options() {
  Arguments options;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with("FETCHCONTENT_SOURCE_DIR_")) {
      options.push_back(fmt::format("-D{}", *entry));
    }
  }
  return options;
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

}  // namespace

BuildTree BuildTree::prepare(const Checkout& checkout, const Arguments& options) {
  BuildTree existing(checkout);
  if (existing.is_usable()) return existing;

  const FileLock lock(build_lock(checkout));
  // Another command may have done the work while this one waited.
  if (!existing.is_usable()) existing.configure(options);
  return existing;
}

BuildTree BuildTree::reconsider(const Checkout& checkout) {
  BuildTree existing(checkout);
  const FileLock lock(build_lock(checkout));
  existing.configure({});
  return existing;
}

void BuildTree::build_simulator() const {
  if (!fs::exists(toolchain().simulator)) tell("Building the simulator. This is done once...");
  build("cudalabs_simulator");
}

void BuildTree::build(const std::string& target) const {
  StatusLine status;
  build_target(checkout_, target, [&](std::string_view line) { status.show(line); });
}

bool BuildTree::is_usable() const {
  const fs::path nvcc = read_cmake_cache(folder())["CMAKE_CUDA_COMPILER"];
  if (!is_configured(checkout_.root, folder()) || !fs::exists(nvcc)) return false;

  const std::string requested = environment_variable("CUDACXX");
  if (requested.empty() || is_same_file(requested, nvcc)) return true;
  const std::vector<Toolkit> named = find_toolkits(checkout_);
  return !named.empty() && is_same_file(named.front().nvcc, nvcc);
}

void BuildTree::configure(const Arguments& options) const {
  Arguments all_options = cmake_options_for(provide_toolkit(checkout_));
  append(all_options, options);
  tell(fmt::format("Configuring {}...", display_path(folder())));
  configure_afresh(checkout_.root, folder(), all_options);
}

bool is_configured(const fs::path& source, const fs::path& build) {
  // CMake writes these last, so an interrupted configuration has neither.
  const bool finished = fs::exists(build / "build.ninja") || fs::exists(build / "Makefile");
  return finished && is_same_file(read_cmake_cache(build)["CMAKE_HOME_DIRECTORY"], source);
}

void configure_afresh(const fs::path& source, const fs::path& build, const Arguments& options) {
  for (const char* name : {"build.ninja", "Makefile", "CMakeCache.txt", "CMakeFiles"}) {
    fs::remove_all(build / name);
  }

  Arguments arguments = {"cmake", "-S", source, "-B", build};
  // Ninja is much quicker than make at finding that nothing has changed.
  if (environment_variable("CMAKE_GENERATOR").empty() && is_installed("ninja")) {
    arguments.emplace_back("-GNinja");
  }
  append(arguments, fetch_content_options());
  append(arguments, options);
  run_step({arguments}, fmt::format("could not configure {}", display_path(build)));
}

}  // namespace cudalabs::tool
