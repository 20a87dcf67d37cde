#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "commands/commands.h"
#include "course/grading.h"
#include "system/error.h"
#include "system/text.h"
#include "terminal/terminal.h"

namespace cudalabs::tool {
namespace {

struct CheckOptions {
  std::string lab;
  AnswerChoice answer;
  bool json = false;
};

std::string summary_of(const std::vector<Verdict>& verdicts) {
  const auto passed = std::ranges::count(verdicts, Status::Passed, &Verdict::status);
  const auto failed = std::ranges::count(verdicts, Status::Failed, &Verdict::status);
  const auto ungraded = std::ssize(verdicts) - passed - failed;
  std::string summary =
      fmt::format("{} of {} passed", passed, counted(verdicts.size(), "lab", "labs"));
  if (ungraded > 0) summary += fmt::format(", {} NOT GRADED", ungraded);
  return summary + ".";
}

int check_one(const Checkout& checkout, const CheckOptions& options) {
  const Lab lab = require_lab(find_labs(checkout), options.lab);
  const Verdict verdict = grade_lab(checkout, lab, options.answer);
  if (options.json) {
    print_line(to_json(verdict).write(2));
  } else {
    print_verdict(verdict);
  }
  return exit_status_for({verdict});
}

int check_all(const Checkout& checkout, const CheckOptions& options) {
  if (!options.answer.file.empty())
    throw Error("--file needs a lab, as in `check 04 --file a.cu`.");
  std::vector<Verdict> verdicts;
  Json results = Json::array();
  for (const Lab& lab : find_labs(checkout)) {
    verdicts.push_back(grade_lab(checkout, lab, options.answer));
    results.add(to_json(verdicts.back()));
    if (!options.json) {
      print_verdict(verdicts.back());
      print_line();
    }
  }
  print_line(options.json ? results.write(3) : summary_of(verdicts));
  return exit_status_for(verdicts);
}

}  // namespace

Command check_command() {
  const auto options = std::make_shared<CheckOptions>();
  return {
      .name = "check",
      .summary = "Grade one lab, or all of them",
      .examples = {"scripts/lab check 04", "scripts/lab check vector_add --solution"},
      .options = {{"LAB", &options->lab, "4, 04, lab04, the lab's name or its path"},
                  {"--solution", &options->answer.solution, "Grade the reference solution instead"},
                  {"--file", &options->answer.file, kFileHelp, "FILE"},
                  {"--json", &options->json, "Print the result as JSON; for all labs, an array"}},
      .run =
          [options] {
            const Checkout checkout = current_checkout();
            if (options->lab.empty()) return check_all(checkout, *options);
            return check_one(checkout, *options);
          },
  };
}

}  // namespace cudalabs::tool
