#include <fmt/format.h>

#include <memory>

#include "commands/commands.h"
#include "course/grading.h"
#include "course/practice_choice.h"
#include "terminal/terminal.h"

namespace cudalabs::tool {
namespace {

struct PracticeOptions {
  std::string lab;
  bool solution = false;
  bool json = false;
};

void say_what_follows_practice(const Checkout& checkout, const Lab& practice, Status status) {
  if (status == Status::Passed) {
    const Lab task = read_lab(checkout, practice.folder_name());
    print_line("\nWell done. The lab's task is in " + display_path(task.source));
  } else if (status == Status::Failed) {
    print_line("\nEdit " + display_path(practice.source));
    print_line("Stuck? scripts/lab hint " + practice.arguments());
  }
}

int grade_practice(const PracticeOptions& options) {
  const Checkout checkout = current_checkout();
  const Lab practice = choose_task_or_practice(checkout, options.lab, /*practice=*/true);
  const Verdict verdict = grade_lab(checkout, practice, {options.solution});
  if (options.json) {
    print_line(to_json(verdict).write(2));
  } else {
    print_verdict(verdict);
    if (!options.solution) say_what_follows_practice(checkout, practice, verdict.status);
  }
  return exit_status_for({verdict});
}

}  // namespace

Command practice_command() {
  const auto options = std::make_shared<PracticeOptions>();
  return {
      .name = "practice",
      .summary = "Grade the small exercises that lead up to a lab, and draw what they touch",
      .examples = {"scripts/lab practice 04"},
      .options = {{"LAB", &options->lab, "The default is the practice that you are working on"},
                  {"--solution", &options->solution, "Grade the reference answers instead"},
                  {"--json", &options->json, "Print the result as JSON"}},
      .run = [options] { return grade_practice(*options); },
  };
}

}  // namespace cudalabs::tool
