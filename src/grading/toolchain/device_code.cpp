#include "grading/toolchain/device_code.h"

#include <algorithm>
#include <set>

#include "system/concat.h"
#include "system/text.h"

namespace cudalabs {
namespace {

bool is_simulated_hopper(const DeviceCode& code) {
  return code.is_simulated && code.architecture == kHopper && !code.is_specific;
}

}  // namespace

Arguments gencode_options(const DeviceCode& code) {
  const auto name = [&](int architecture) {
    return concat(architecture, code.is_specific && architecture == code.architecture ? "a" : "");
  };
  const auto option = [&](int ptx, const char* kind, int result) {
    return concat("-gencode=arch=compute_", name(ptx), ",code=", kind, "_", name(result));
  };
  Arguments options = {option(code.architecture, "compute", code.architecture)};
  for (const int gpu : std::set<int>(code.machine_code.begin(), code.machine_code.end())) {
    if (gpu >= code.architecture) {
      // Made from the PTX that the simulator checks, which also saves compiling the file twice.
      options.push_back(option(code.architecture, "sm", gpu));
    } else if (code.architecture == kTuring) {
      // The simulator needs Turing's PTX even where the code does not.
      options.push_back(option(gpu, "sm", gpu));
    }
  }
  return options;
}

DeviceCode without_ptxas(DeviceCode code) {
  code.machine_code.clear();
  code.latest = std::min(code.latest, kAmpere);
  if (!code.was_asked_for) code.architecture = std::min(code.architecture, kAmpere);
  return code;
}

std::string capability_text(int architecture) {
  return concat(architecture / 10, ".", architecture % 10);
}

DeviceCode fitted_to_source(DeviceCode code, std::string_view source_text) {
  const bool uses_library = contains(source_text, "<thrust/") || contains(source_text, "<cub/");
  const bool looks_at_target = contains(source_text, "__CUDA_ARCH__");
  if (is_simulated_hopper(code) && !code.was_asked_for && uses_library && !looks_at_target) {
    code.architecture = kAmpere;
    code.latest = kHopper;
  }
  return code;
}

bool has_unwanted_tma(const DeviceCode& code, std::string_view source_text,
                      const fs::path& compiled) {
  if (!is_simulated_hopper(code)) return false;
  if (contains(source_text, "async.bulk") || contains(source_text, "async_bulk")) return false;
  return contains(read_file(compiled).value_or(""), "cp.async.bulk");
}

}  // namespace cudalabs
