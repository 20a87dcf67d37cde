#include <fmt/format.h>

#include <memory>

#include "commands/commands.h"
#include "course/encoding_name.h"
#include "course/practice_choice.h"
#include "course/progress.h"
#include "grading/compile/source_text.h"
#include "system/error.h"
#include "system/text.h"
#include "terminal/comparison.h"
#include "terminal/question.h"
#include "terminal/terminal.h"

namespace cudalabs::tool {
namespace {

struct SolutionOptions {
  std::string lab;
  bool practice = false;
  bool yes = false;
};

/// Leaves out the lines from which the skeleton is generated. They mean nothing to a learner.
std::string without_gap_marks(const std::string& solution) {
  std::string code;
  for (const std::string& line : split(solution, '\n')) {
    const std::string comment = trim(line);
    const bool is_mark = comment == "// BEGIN SOLUTION" || comment == "// END SOLUTION" ||
                         comment.starts_with("// SKELETON:");
    if (!is_mark) code += line + "\n";
  }
  return code;
}

int show_solution(const SolutionOptions& options) {
  const Checkout checkout = current_checkout();
  const Lab lab = choose_task_or_practice(checkout, options.lab, options.practice);
  const fs::path solution = answer_to(lab, /*solution=*/true);

  if (!options.yes && progress_of(checkout, lab).state != LabState::Passed) {
    const std::string question = fmt::format(
        "Your {} has not passed, and `scripts/lab hint {}` gives less away.\n"
        "Show the solution anyway?",
        name_in_prose(lab), lab.arguments());
    if (!confirm(question)) return kExitFailed;
  }

  const std::string own = fs::exists(lab.source) ? read_source(lab.source, detect_encoding) : "";
  print_comparison({"Yours: " + display_path(lab.source), own},
                   {"Reference: " + display_path(solution),
                    without_gap_marks(read_source(solution, detect_encoding))});
  return kExitPassed;
}

}  // namespace

Command solution_command() {
  const auto options = std::make_shared<SolutionOptions>();
  return {
      .name = "solution",
      .summary = "Show the reference solution beside your version",
      .examples = {"scripts/lab solution 04"},
      .options = {{"LAB", &options->lab, "The default is your first unfinished lab"},
                  {"--practice", &options->practice, "Show the answers to its practice"},
                  {"-y,--yes", &options->yes, "Do not ask first, even if the lab has not passed"}},
      .run = [options] { return show_solution(*options); },
  };
}

}  // namespace cudalabs::tool
