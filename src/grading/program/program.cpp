#include "grading/program/program.h"

#include <algorithm>
#include <deque>
#include <future>

#include "grading/compile/compiler.h"
#include "grading/compile/linker.h"
#include "grading/program/runtime_inputs.h"
#include "system/concat.h"
#include "system/error.h"
#include "system/text.h"

namespace cudalabs {
namespace {

bool is_cuda_source(const fs::path& source) { return source.extension() == ".cu"; }

Libraries libraries_of(const Workbench& bench, const Program& program, const LineHandler& tell) {
  const Libraries required = find_libraries(bench.checkout, bench.toolchain, program.libraries);
  if (!required.missing.empty()) {
    throw Error(concat("skipped: needs ", required.needs, ".\n", trim(required.advice)),
                kExitSkipped);
  }
  std::vector<std::string> all = program.libraries;
  append(all, program.optional_libraries);
  for (const std::string& name : libraries_beyond_toolkit(bench.toolchain, program.sources)) {
    if (std::ranges::count(all, name) == 0) all.push_back(name);
  }
  Libraries libraries = find_libraries(bench.checkout, bench.toolchain, all);
  if (!libraries.missing.empty()) tell(trim(libraries.advice));
  return libraries;
}

class ProgramBuilder {
 public:
  ProgramBuilder(const Workbench& bench, const Program& program, const Target& target,
                 const LineHandler& tell)
      : bench_(bench),
        program_(program),
        target_(target),
        tell_(tell),
        work_(bench, bench.checkout.build / "run"),
        options_{.gencodes = {target.gencode},
                 .include_folders = program.include_folders,
                 .libraries = libraries_of(bench, program, tell),
                 .definitions = program.definitions,
                 .debug = program.debug} {
    // Numbered, because two sources may have the same name.
    while (objects_.size() < program.sources.size()) {
      objects_.push_back(concat(objects_.size(), ".o"));
    }
    // Each way of building a program has its own folder, so that two can run side by side.
    Arguments identity(program.sources.begin(), program.sources.end());
    identity.insert(identity.end(), program.include_folders.begin(), program.include_folders.end());
    append(identity, program.definitions);
    append(identity, {target.gencode, concat(program.debug)});
    home_ = bench.checkout.build / "run" / concat(std::hash<std::string>()(join(identity, "\n")));
  }

  fs::path build() {
    compile();
    link();
    fs::create_directories(home_ / "bin");
    fs::path executable = home_ / "bin" / program_.name;
    fs::rename(work_.path() / "program", executable);  // A running copy keeps its own file.
    return executable;
  }

 private:
  void compile() {
    // Device code can use what another file defines only if it is compiled as relocatable.
    const fs::path relocatable_mark = home_ / "needs-relocatable-code";
    options_.relocatable = fs::exists(relocatable_mark) ||
                           (!program_.files_stand_alone &&
                            std::ranges::count_if(program_.sources, is_cuda_source) > 1);
    std::vector<Compilation> compilations = compile_each();
    if (!all_compiled(compilations) && !options_.relocatable) {
      // So must a kernel that launches another, and only trying tells whether there is one.
      options_.relocatable = true;
      if (std::vector<Compilation> second_try = compile_each(); all_compiled(second_try)) {
        write_file(relocatable_mark, "");
        compilations = std::move(second_try);
      }
    }

    for (const Compilation& compilation : compilations) {
      if (compilation.result == Compilation::Result::Broken)
        throw Error(trim(compilation.messages));
      if (!compilation.messages.empty()) tell_(trim(compilation.messages));
    }
    if (!all_compiled(compilations)) throw Error(program_.name + " did not compile.", kExitFailed);
  }

  static bool all_compiled(const std::vector<Compilation>& compilations) {
    return std::ranges::all_of(compilations, &Compilation::succeeded);
  }

  /// One file to a core.
  [[nodiscard]] std::vector<Compilation> compile_each() const {
    std::vector<Compilation> compilations;
    std::deque<std::future<Compilation>> running;
    for (std::size_t next = 0; compilations.size() < objects_.size();) {
      if (next < objects_.size() && running.size() < usable_cores()) {
        running.push_back(
            std::async(std::launch::async, &ProgramBuilder::compile_one, this, next++));
      } else {
        compilations.push_back(running.front().get());
        running.pop_front();
      }
    }
    return compilations;
  }

  [[nodiscard]] Compilation compile_one(std::size_t index) const {
    const fs::path& source = program_.sources[index];
    const bool times_the_cpu = program_.demonstration && !is_cuda_source(source);
    CompileOptions options = options_;
    options.optimise_host = !target_.simulator || times_the_cpu;
    return compile_source(bench_, source, options, work_.path() / objects_[index]);
  }

  void link() const {
    if (program_.spare_main) weaken_main(bench_, work_.path() / objects_.at(*program_.spare_main));
    Arguments inputs = objects_;
    append(inputs, target_.simulator ? inputs_for_simulator(bench_, objects_, work_.path())
                                     : inputs_for_gpu(bench_, objects_, work_.path()));
    Outcome outcome;
    if (options_.relocatable && !target_.simulator) {
      Arguments device_link = nvcc_command(bench_.toolchain, options_);
      append(device_link, {"-dlink", "-o", "device.o"});
      append(device_link, objects_);
      outcome = run_build_tool(bench_, device_link, work_.path());
      inputs.insert(inputs.begin(), "device.o");
    }
    if (outcome.succeeded()) outcome = link_program(bench_, inputs, work_.path() / "program");
    if (!outcome.output.empty()) tell_(trim(outcome.output));
    if (outcome.succeeded()) return;

    const bool has_main =
        list_symbols(bench_, {"--defined-only"}, objects_, work_.path()).contains("main");
    throw Error(concat(program_.name, " did not link. ",
                       has_main ? "Is one of its source files missing from the command?"
                                : "None of its files has a main function."),
                kExitFailed);
  }

  const Workbench& bench_;
  const Program& program_;
  const Target& target_;
  const LineHandler& tell_;
  WorkFolder work_;
  CompileOptions options_;
  Arguments objects_;  // In `work_`.
  fs::path home_;
};

}  // namespace

Program demonstration_of(const Lab& lab, const fs::path& answer) {
  if (!fs::exists(lab.demonstration())) throw Error("lab " + lab.number + " has no demonstration");
  Program program;
  program.name = lab.name;
  program.sources = {answer, lab.demonstration()};
  program.include_folders = {lab.folder};
  program.libraries = lab.libraries;
  append(program.libraries, lab.demo_libraries);
  program.optional_libraries = lab.optional_libraries;
  program.needs_gpu = lab.needs_gpu;
  program.demonstration = true;
  program.spare_main = 0;
  return program;
}

fs::path build_program(const Workbench& bench, const Program& program, const Target& target,
                       const LineHandler& tell) {
  if (program.needs_gpu && target.simulator) {
    throw Error(concat("skipped: needs a GPU. ", program.name, " calls libraries that ",
                       target.description, " cannot run."),
                kExitSkipped);
  }
  return ProgramBuilder(bench, program, target, tell).build();
}

}  // namespace cudalabs
