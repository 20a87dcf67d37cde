#include <memory>

#include "commands/commands.h"
#include "course/hints.h"
#include "course/practice_choice.h"
#include "system/error.h"

namespace cudalabs::tool {
namespace {

struct HintOptions {
  std::string lab;
  bool practice = false;
};

int give_hint(const HintOptions& options) {
  const Checkout checkout = current_checkout();
  const bool practice = options.practice || named_practice_in_hand(checkout, options.lab);
  print_next_hint(checkout, choose_task_or_practice(checkout, options.lab, practice),
                  /*with_earlier=*/true);
  return kExitPassed;
}

}  // namespace

Command hint_command() {
  const auto options = std::make_shared<HintOptions>();
  return {
      .name = "hint",
      .summary = "Give a hint for the failing check, and a stronger one each time",
      .examples = {"scripts/lab hint 04", "scripts/lab hint 04 --practice"},
      .options = {{"LAB", &options->lab, "The default is your first unfinished lab"},
                  {"--practice", &options->practice,
                   "For the lab's practice, even if you last worked on its task"}},
      .run = [options] { return give_hint(*options); },
  };
}

}  // namespace cudalabs::tool
