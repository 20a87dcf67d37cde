#include "grading/toolchain/toolchain.h"

#include <map>

#include "system/concat.h"
#include "system/error.h"
#include "system/file_lock.h"
#include "system/text.h"

namespace cudalabs {
namespace {

constexpr std::size_t kBuildLinesQuoted = 25;

/// Lines of the form NAME=VALUE, where a value may be a CMake list.
class Description {
 public:
  explicit Description(const std::string& text) {
    for (const std::string& line : split(text, '\n')) {
      const std::size_t equals = line.find('=');
      if (equals != std::string::npos) values_[line.substr(0, equals)] = line.substr(equals + 1);
    }
  }

  std::string one(const std::string& name) { return values_[name]; }

  Arguments words(const std::string& name) {
    Arguments list = split(values_[name], ';');
    std::erase(list, "");
    return list;
  }

  std::vector<fs::path> paths(const std::string& name) {
    const Arguments list = words(name);
    return {list.begin(), list.end()};
  }

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace

Toolchain read_toolchain(const Checkout& checkout) {
  const fs::path file = checkout.build / "grading" / "toolchain.txt";
  std::string log;
  if (!fs::exists(file) && fs::exists(checkout.build / "CMakeCache.txt")) {
    // The build folder is older than the course.
    const FileLock lock(build_lock(checkout));
    log = capture({{"cmake", checkout.build}}).output;
  }
  const std::optional<std::string> text = read_file(file);
  if (!text) {
    throw Error(concat(checkout.build.string(),
                       " is not a configured build folder. Run `scripts/lab setup`, or `cmake -B "
                       "build`.\n",
                       last_lines(log, kBuildLinesQuoted)));
  }

  Description description(*text);
  return {.cmake = description.one("cmake"),
          .nvcc = description.one("nvcc"),
          .host_compiler = description.one("host_compiler"),
          .cxx = description.one("cxx"),
          .cxx_flags = description.words("cxx_flags"),
          .warning_flags = description.words("warning_flags"),
          .link_flags = description.words("link_flags"),
          .toolkit = description.one("toolkit"),
          .toolkit_headers = description.one("toolkit_headers"),
          .toolkit_libraries = description.one("toolkit_libraries"),
          .simulator = description.one("simulator"),
          .simulated_libraries = description.one("simulated_libraries"),
          .debugger = description.one("debugger"),
          .grader_headers = description.paths("grader_headers"),
          .googletest_headers = description.paths("googletest_headers"),
          .grader_on_simulator = description.words("grader_on_simulator"),
          .grader_on_gpu = description.words("grader_on_gpu"),
          .cache = description.one("cache"),
          .trial_kernel = description.one("trial_kernel")};
}

fs::path build_lock(const Checkout& checkout) { return checkout.build / "build.lock"; }

Toolchain build_target(const Checkout& checkout, const std::string& target,
                       const LineHandler& on_line) {
  const std::string cmake = read_toolchain(checkout).cmake;
  const FileLock lock(build_lock(checkout), FileLock::Wait::Quiet);
  const Outcome build = capture(
      {{cmake, "--build", checkout.build, "--target", target}, parallel_build_environment()},
      on_line);
  if (!build.succeeded()) {
    throw Error(concat("The target ", target, " did not build.\n",
                       last_lines(build.output, kBuildLinesQuoted)));
  }
  return read_toolchain(checkout);  // The build may have configured again.
}

Environment parallel_build_environment() {
  if (!environment_variable("CMAKE_BUILD_PARALLEL_LEVEL").empty()) return {};
  return {{"CMAKE_BUILD_PARALLEL_LEVEL", std::to_string(usable_cores())}};
}

}  // namespace cudalabs
