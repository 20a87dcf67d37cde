#include "grading/program/runtime_inputs.h"

#include <algorithm>

#include "grading/compile/linker.h"
#include "grading/toolchain/libraries.h"
#include "system/concat.h"
#include "system/text.h"

namespace cudalabs {
namespace {

/// A library's functions are C functions, whose names start with `prefix` and go on with a capital.
bool is_function_of(std::string_view prefix, std::string_view symbol) {
  if (!symbol.starts_with(prefix) || contains(symbol, "(")) return false;
  symbol.remove_prefix(prefix.size());
  return !symbol.empty() && symbol.front() >= 'A' && symbol.front() <= 'Z';
}

bool calls_library(const std::set<std::string>& symbols, std::string_view prefix) {
  return std::ranges::any_of(
      symbols, [&](std::string_view symbol) { return is_function_of(prefix, symbol); });
}

/// Whether the symbol is from a library that runs on the GPU, and so is never loaded beside the
/// simulator.
bool needs_stand_in(std::string_view symbol) {
  const auto prefixes = {"cublas", "cudnn", "cufft", "curand", "cusolver", "cusparse"};
  return std::ranges::any_of(prefixes,
                             [&](const char* prefix) { return is_function_of(prefix, symbol); });
}

bool are_libraries_current(const Toolchain& toolchain) {
  return fs::exists(toolchain.simulated_libraries) &&
         fs::last_write_time(toolchain.simulated_libraries) >=
             fs::last_write_time(toolchain.simulator);
}

/// The simulator has such stand-ins for the headers in the toolkit, but a library may be elsewhere.
std::string missing_function_source(const std::set<std::string>& names) {
  std::string source = "extern \"C\" void cudalabs_missing_function(const char*);\n";
  for (const std::string& name : names) {
    source += concat("extern \"C\" __attribute__((weak)) void ", name,
                     "() { cudalabs_missing_function(__func__); }\n");
  }
  return source;
}

Arguments inputs_for_library(const Workbench& bench, const std::string& name) {
  Libraries found;
  find_library(bench.checkout, bench.toolchain, {name, name, name + ".h", true}, found);
  if (!found.files.empty()) return library_inputs(found.files);
  const std::string folder = bench.toolchain.toolkit_libraries;
  return {"-L" + folder, "-l" + name, "-Xlinker", "-rpath=" + folder};
}

}  // namespace

Arguments inputs_for_simulated_libraries(const Workbench& bench, const Arguments& objects,
                                         const fs::path& folder, bool prebuilt) {
  std::set<std::string> wanted = list_symbols(bench, {"-u"}, objects, folder);
  std::erase_if(wanted, [](const std::string& symbol) { return !needs_stand_in(symbol); });
  if (wanted.empty()) return {};

  Toolchain toolchain = bench.toolchain;
  if (!prebuilt || !are_libraries_current(toolchain)) {
    toolchain = build_target(bench.checkout, "cudalabs_simulator_libraries", {});
  }
  Arguments inputs = library_inputs({toolchain.simulated_libraries});
  const std::set<std::string> defined =
      list_symbols(bench, {"-D", "--defined-only"},
                   {toolchain.simulated_libraries, toolchain.simulator}, folder);
  std::erase_if(wanted, [&](const std::string& symbol) { return defined.contains(symbol); });
  if (wanted.empty()) return inputs;
  write_file(folder / "missing_functions.cpp", missing_function_source(wanted));
  inputs.insert(inputs.begin(), "missing_functions.cpp");
  return inputs;
}

Arguments inputs_for_simulator(const Workbench& bench, const Arguments& objects,
                               const fs::path& folder) {
  const std::set<std::string> symbols = list_symbols(bench, {"-u"}, objects, folder);
  Arguments inputs;
  // NVRTC is a compiler, and needs no GPU.
  if (calls_library(symbols, "nvrtc")) append(inputs, inputs_for_library(bench, "nvrtc"));
  append(inputs, inputs_for_simulated_libraries(bench, objects, folder));
  inputs.push_back(bench.toolchain.toolkit_libraries / "libcudadevrt.a");  // For nested launches.
  append(inputs, simulator_runtime(bench.toolchain));
  return inputs;
}

Arguments inputs_for_gpu(const Workbench& bench, const Arguments& objects, const fs::path& folder) {
  const std::set<std::string> symbols = list_symbols(bench, {"-u"}, objects, folder);
  Arguments inputs;
  for (const char* name : {"cublas", "cublasLt", "cudnn", "cufft", "curand", "cusolver", "cusparse",
                           "nccl", "nvrtc"}) {
    if (calls_library(symbols, name)) append(inputs, inputs_for_library(bench, name));
  }
  if (calls_library(symbols, "cu")) inputs.push_back(driver_library(bench.toolchain));
  inputs.push_back(bench.toolchain.toolkit_libraries / "libcudadevrt.a");  // For nested launches.
  append(inputs, gpu_runtime(bench.toolchain));
  return inputs;
}

}  // namespace cudalabs
