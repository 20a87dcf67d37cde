#include <fmt/format.h>

#include <algorithm>

#include "commands/commands.h"
#include "course/grading.h"
#include "course/practice_choice.h"
#include "course/progress.h"
#include "setup/build_tree.h"
#include "system/error.h"
#include "system/text.h"
#include "terminal/terminal.h"

namespace cudalabs::tool {
namespace {

void say_what_is_next(const Checkout& checkout, const LabProgress& current) {
  const Lab& lab = current.lab;
  const char* verb = current.state == LabState::NotStarted ? "Start" : "Carry on with";
  print_line(styled(fmt::format("{} {}: {}", verb, name_in_prose(lab), lab.title), Style::Bold));
  print_line(files_to_open(checkout, lab));
  print_line("  Then run this command again, or let `scripts/lab watch` grade each save.");
  print_line("  Stuck? scripts/lab hint " + lab.arguments());
}

/// Grades the file. Returns an exit status if the learner has to stop here.
std::optional<int> try_to_get_past(const Checkout& checkout, const LabProgress& entry) {
  const Verdict verdict = grade_lab(checkout, entry.lab, {.solution = false});
  print_verdict(verdict);
  print_line();
  if (verdict.status == Status::Error) return kExitProblem;
  if (verdict.status == Status::Passed || verdict.status == Status::Skipped) return std::nullopt;
  say_what_is_next(checkout, entry);
  return kExitPassed;
}

void say_all_is_done(const Checkout& checkout) {
  const std::vector<LabProgress> progress = read_progress(checkout);
  const auto waiting = std::ranges::count(progress, LabState::Skipped, &LabProgress::state);
  if (waiting == 0) {
    print_line(styled("Every lab has passed. Well done!", Style::Green));
  } else {
    print_line(fmt::format("Every lab that can be graded here has passed. {} a GPU or a library.",
                           counted(static_cast<std::size_t>(waiting), "needs", "need")));
  }
}

}  // namespace

int continue_course() {
  const Checkout checkout = current_checkout();
  BuildTree::prepare(checkout);

  for (const LabProgress& entry : read_progress(checkout)) {
    // A lab that was skipped is tried again, since what it needs may be there now.
    if (entry.state == LabState::Passed) continue;

    if (const std::optional<Lab> practice = practice_in_hand(checkout, {entry.lab})) {
      if (const auto status = try_to_get_past(checkout, progress_of(checkout, *practice))) {
        return *status;
      }
    }
    if (const auto status = try_to_get_past(checkout, entry)) return *status;
  }
  say_all_is_done(checkout);
  return kExitPassed;
}

}  // namespace cudalabs::tool
