#include "exec/nvcc_stand_in.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "exec/stand_ins.h"
#include "grading/compile/diagnostics.h"
#include "program/nvcc_options.h"
#include "program/program_choice.h"
#include "system/error.h"
#include "system/text.h"

namespace cudalabs::tool {
namespace {

/// Collects standard error alone. Standard output may be the result, as it is with -E.
Outcome capture_errors(const Process& process) {
  const TemporaryFolder scratch;
  const fs::path log = scratch.path() / "log";
  const int file = open(log.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) throw Error("cannot write " + log.string());
  Outcome outcome = wait_for_process(start_process(process, {STDOUT_FILENO, file}));
  close(file);
  outcome.output = read_file(log).value_or("");
  return outcome;
}

class NvccCall {
 public:
  NvccCall(const Toolchain& toolchain, fs::path home, const Arguments& arguments)
      : toolchain_(toolchain), home_(std::move(home)), words_(read_nvcc_words(arguments)) {
    std::vector<fs::path> paths;
    for (const NvccWord& word : words_) {
      const std::string& typed = word.as_typed.front();
      if (word.role == NvccRole::Other && is_source_name(typed)) paths.emplace_back(typed);
    }
    sources_ = read_sources(paths);
  }

  [[nodiscard]] int perform() const {
    std::string text;
    for (const SourceFile& source : sources_) {
      text += source.text;
    }
    const Target target = simulator_target({.asked = asked_architectures(words_)});
    DeviceCode code = fitted_to_source(target.code, text);
    Outcome outcome = compile(code);
    if (!outcome.succeeded() && code.latest > code.architecture) {
      code.architecture = code.latest;
      outcome = compile(code);
    } else if (outcome.succeeded() && !text.empty() && has_unwanted_tma(code, text, output())) {
      code.architecture = kAmpere;
      if (!compile(code).succeeded()) {
        outcome = compile(target.code);
      } else if (code.was_asked_for) {
        outcome.output += kAmpereNote;
      }
    }
    const std::string note = sources_.empty() ? "" : target.note;
    std::fputs((note + explain_log(outcome.output, sources_).text).c_str(), stderr);
    return outcome.status;
  }

 private:
  [[nodiscard]] const NvccWord* find(std::string_view name) const {
    const auto word = std::ranges::find(words_, name, &NvccWord::name);
    return word == words_.end() ? nullptr : &*word;
  }

  [[nodiscard]] fs::path output() const {
    if (const NvccWord* named = find("-o")) return named->value;
    if (find("-c") == nullptr && find("-dc") == nullptr) return "a.out";
    return sources_.front().path.filename().replace_extension(".o");
  }

  [[nodiscard]] Arguments architecture_options(const DeviceCode& code) const {
    // Such a file holds one kind of code.
    const std::string name = fmt::format("{}{}", code.architecture, code.is_specific ? "a" : "");
    if (find("-ptx") != nullptr) return {"-arch=compute_" + name};
    if (find("-cubin") != nullptr) return {"-arch=sm_" + name};
    return gencode_options(code);
  }

  [[nodiscard]] Outcome compile(const DeviceCode& code) const {
    Arguments command = {toolchain_.nvcc, "--no-compress"};
    append(command, architecture_options(code));
    // Findings need the lines of kernels and of host code.
    if (find("-G") == nullptr) command.emplace_back("-lineinfo");
    if (find("-g") == nullptr) command.emplace_back("-Xcompiler=-g1");
    command.emplace_back("-Xcompiler=-fno-optimize-sibling-calls");
    if (find("-ccbin") == nullptr && !toolchain_.host_compiler.empty()) {
      append(command, {"-ccbin", toolchain_.host_compiler});
    }
    for (const NvccWord& word : words_) {
      const bool is_replaced =
          word.role == NvccRole::Architecture || word.role == NvccRole::Packaging;
      if (!is_replaced) append(command, word.as_typed);
    }

    Environment settings = linker_settings(home_);
    settings["NVCC_PREPEND_FLAGS"] =
        replace_all(environment_variable("NVCC_PREPEND_FLAGS"), kFlagsForRealNvcc, "");
    return capture_errors({command, settings});
  }

  const Toolchain& toolchain_;
  fs::path home_;
  std::vector<NvccWord> words_;
  std::vector<SourceFile> sources_;
};

}  // namespace

int act_as_nvcc(const Toolchain& toolchain, const fs::path& home, const Arguments& arguments) {
  return NvccCall(toolchain, home, arguments).perform();
}

}  // namespace cudalabs::tool
