#include <fmt/format.h>

#include <memory>

#include "commands/commands.h"
#include "course/backup.h"
#include "course/practice_choice.h"
#include "system/error.h"
#include "terminal/question.h"
#include "terminal/terminal.h"

namespace cudalabs::tool {
namespace {

struct ResetOptions {
  std::string lab;
  bool practice = false;
  bool yes = false;
};

int reset_lab(const ResetOptions& options) {
  if (options.lab.empty()) throw Error("name the lab, as in `scripts/lab reset 04`.");
  const Checkout checkout = current_checkout();
  const Lab lab = choose_task_or_practice(checkout, options.lab, options.practice);
  // Not from Git, whose copy is the learner's own work once they have committed it.
  const std::optional<std::string> skeleton = read_file(lab.skeleton);
  if (!skeleton) throw Error(fmt::format("cannot read {}", display_path(lab.skeleton)));

  const std::string name = display_path(lab.source);
  if (fs::exists(lab.source)) {
    const std::string question =
        fmt::format("Replace {} with the skeleton? A copy of yours will be kept.", name);
    if (!options.yes && !confirm(question)) {
      print_line("Nothing was changed.");
      return kExitFailed;
    }
    print_line("Your version is kept in " + display_path(back_up(checkout, lab)));
  }
  write_file(lab.source, *skeleton);
  print_line(name + " is the skeleton again.");
  return kExitPassed;
}

}  // namespace

Command reset_command() {
  const auto options = std::make_shared<ResetOptions>();
  return {
      .name = "reset",
      .summary = "Start a lab again, keeping a copy of your work in .lab/backups/",
      .examples = {"scripts/lab reset 04", "scripts/lab reset 04 --yes"},
      .options = {{"LAB", &options->lab, "4, 04, lab04, the lab's name or its path"},
                  {"--practice", &options->practice,
                   "Start its practice again, and leave its task alone"},
                  {"-y,--yes", &options->yes, "Do not ask first"}},
      .run = [options] { return reset_lab(*options); },
  };
}

}  // namespace cudalabs::tool
