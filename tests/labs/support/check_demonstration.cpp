// Builds a lab's given code with its solution, and runs it, on the GPU if there is one.
//
//   check_demonstration ROOT BUILD LAB
//
// Nothing may draw a warning or a finding, and both programs must exit with 0. The demonstration
// must print what a line of the lab's demo.regex matches. If it makes mistakes on purpose,
// demo.findings lists their kinds, and the simulator must find exactly those.

#include <regex.h>

#include <algorithm>
#include <iostream>
#include <set>

#include "grading/compile/compiler.h"
#include "grading/program/program.h"
#include "system/concat.h"
#include "system/error.h"
#include "system/text.h"

namespace cudalabs {
namespace {

bool matches(const std::string& text, const std::string& pattern) {
  regex_t expression;
  if (regcomp(&expression, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    throw Error("This is not a regular expression: " + pattern);
  }
  const bool found = regexec(&expression, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&expression);
  return found;
}

/// Returns what the program has printed.
std::string build_and_run(const Workbench& bench, const Program& program, const Target& target,
                          std::set<std::string> mistakes = {}) {
  std::string messages;
  const fs::path executable = build_program(bench, program, target, [&](std::string_view message) {
    std::cout << message << '\n';
    messages += message;
  });
  // The only other message is the advice on an optional library.
  const Libraries optional =
      find_libraries(bench.checkout, bench.toolchain, program.optional_libraries);
  if (messages != trim(optional.advice)) throw Error("The compiler warns.", kExitFailed);

  const TemporaryFolder folder;  // For the files that it writes.
  const fs::path report = folder.path() / "report.json";
  const Outcome run = capture({{executable}, {{"CUDALABS_REPORT", report}}, folder.path()});
  std::cout << run.output;
  if (!target.simulator) mistakes.clear();
  if (run.status != (mistakes.empty() ? kExitPassed : kExitFailed)) {
    throw Error(concat(program.sources.back().string(), " ended with status ", run.status),
                kExitFailed);
  }

  std::set<std::string> found;
  const Json json = read_json(report);
  for (const Json& finding : json["findings"].items()) {
    found.insert(finding["kind"].string());
  }
  if (found != mistakes) {
    throw Error("The simulator found: " + join({found.begin(), found.end()}, ", "), kExitFailed);
  }
  return run.output;
}

/// That is the code which the lesson quotes.
void compile_example(const Workbench& bench, const Lab& lab, const Target& target) {
  const fs::path example = lab.folder / "example.cu";
  if (!fs::exists(example)) return;
  const TemporaryFolder folder;
  const Compilation compilation =
      compile_source(bench, example,
                     {.code = target.code,
                      .libraries = find_libraries(bench.checkout, bench.toolchain, lab.libraries)},
                     folder.path() / "example.o");
  if (!compilation.succeeded() || !compilation.messages.empty()) {
    throw Error(compilation.messages, kExitFailed);
  }
}

void check_demonstration(const Checkout& checkout, const Lab& lab) {
  const Workbench bench = {checkout, read_toolchain(checkout)};
  const TargetNeeds needs = {.lab_architecture = lab.architecture};
  const Target target = choose_target(bench.toolchain, TargetWish::Any, needs);
  const Target simulator = simulator_target(needs);
  Program program = demonstration_of(lab, lab.solution);

  if (lab.needs_gpu && target.simulator) {
    // It cannot run here, but it must still compile and link.
    build_program(bench, program, {false, simulator.code, "a GPU"},
                  [](std::string_view message) { std::cout << message << '\n'; });
    compile_example(bench, lab, target);
  }
  const Arguments mistakes = split(read_file(lab.tests() / "demo.findings").value_or(""), '\n');
  const std::string output =
      build_and_run(bench, program, target, {mistakes.begin(), mistakes.end()});
  const std::vector<std::string> patterns =
      split(read_file(lab.tests() / "demo.regex").value_or(""), '\n');
  if (std::ranges::none_of(patterns, [&](const auto& line) { return matches(output, line); })) {
    throw Error("The output does not match demo.regex.", kExitFailed);
  }

  compile_example(bench, lab, target);
  if (fs::exists(lab.small_input())) {
    program.sources.back() = lab.small_input();
    build_and_run(bench, program, simulator);
  }
  // A lesson that shows a profile runs the large input itself.
  if (fs::exists(lab.large_input()) &&
      !contains(read_file(lab.lesson()).value_or(""), "$ scripts/lab profile")) {
    program.sources.back() = lab.large_input();
    build_and_run(bench, program, simulator);
  }
}

}  // namespace
}  // namespace cudalabs

int main(int argc, char** argv) {
  using namespace cudalabs;
  try {
    if (argc != 4) throw Error("usage: check_demonstration ROOT BUILD LAB");
    const Checkout checkout = {argv[1], argv[2]};
    check_demonstration(checkout, read_lab(checkout, argv[3]));
  } catch (const Error& error) {
    std::cout << error.what() << '\n';
    return error.exit_status();
  }
}
