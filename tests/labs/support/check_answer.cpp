// Grades ANSWER, a .cu or a .edit file, and checks that the verdict is the one for its KIND.
//
//   check_answer ROOT BUILD LAB KIND ANSWER RESULT
//
//   right        passes with full points, and neither the compiler nor the simulator warns
//   skeleton     compiles without warnings, and fails every check on every back end
//   wrong        fails, and the verdict says what the edit expects
//   shortcut     as wrong, and earns at most half of the points
//   unsupported  is not graded, and the verdict says what the edit expects
//
// LAB is 04_vector_add, or 04_vector_add/practice.
// If the machine lacks a GPU or a library that the lab needs, the test is skipped, unless the
// other checks can judge the answer.

#include <algorithm>
#include <iostream>

#include "edit_file.h"
#include "grading/course/practice.h"
#include "grading/grade.h"
#include "grading/toolchain/target.h"
#include "system/error.h"
#include "system/text.h"

namespace cudalabs {
namespace {

void require(bool condition, const std::string& expectation) {
  if (!condition) throw Error("Expected " + expectation, kExitFailed);
}

void require_verdict_of_kind(const Verdict& verdict, const std::string& kind,
                             const std::vector<std::string>& expectations) {
  if (kind == "right") {
    require(verdict.status == Status::Passed && verdict.score == verdict.points, "full marks");
    require(verdict.warnings.empty() && verdict.findings.empty(), "no warning and no finding");
  } else if (kind == "skeleton") {
    require(verdict.status == Status::Failed && verdict.total > 0, "the checks to run and fail");
    require(verdict.passed == 0 && verdict.warnings.empty(), "no pass and no warning");
    require(std::ranges::count(verdict.gpu_checks, CheckStatus::Passed, &CheckVerdict::status) == 0,
            "no pass on the GPU");
  } else {
    require(verdict.status == (kind == "unsupported" ? Status::Unsupported : Status::Failed),
            "the status of an answer that is " + kind);
    require(kind != "shortcut" || 2 * verdict.score <= verdict.points, "at most half the points");
    require(!expectations.empty(), "an '--- expect' section with the reason for rejecting it");
    for (const std::string& expectation : expectations) {
      require(contains(verdict.text(), expectation), "to read: " + expectation);
    }
  }
}

Lab task_or_practice(const Checkout& checkout, const fs::path& name) {
  Lab lab = read_lab(checkout, *name.begin());
  if (!name.has_parent_path()) return lab;
  const std::optional<Lab> practice = practice_of(lab);
  require(practice.has_value(), "a skeleton: run cmake -P cmake/WriteSkeletons.cmake");
  return *practice;
}

int check_answer(const Checkout& checkout, const Lab& lab, const std::string& kind,
                 const fs::path& answer, const fs::path& result) {
  Request request = request_for(checkout, lab, answer);
  // The reason for rejecting a wrong answer comes from the simulator.
  request.use_gpu = (kind != "wrong" && kind != "shortcut") || lab.scores_on_gpu();
  EditedAnswer edited;
  if (answer.extension() == ".edit") {
    edited = apply_edit(answer, read_file(lab.solution).value());
    request.source = fs::path(result).replace_extension() / lab.source.filename();
    write_file(request.source, edited.code);
    if (lab.needs_gpu && !choose_gpu(read_toolchain(checkout)).gpu) {
      throw Error("The edit applies, but only a GPU can judge it.", kExitSkipped);
    }
  }

  const Verdict verdict = grade(request);
  write_verdict(result, verdict);
  std::cout << verdict.text();
  if (verdict.status == Status::Skipped && verdict.warnings.empty()) {
    if (kind != "right" || verdict.passed == 0) return kExitSkipped;
    require(verdict.findings.empty(), "no finding");  // All that can run here has passed.
    return kExitPassed;
  }
  require_verdict_of_kind(verdict, kind, edited.expectations);
  return kExitPassed;
}

}  // namespace
}  // namespace cudalabs

int main(int argc, char** argv) {
  using namespace cudalabs;
  try {
    if (argc != 7) throw Error("usage: check_answer ROOT BUILD LAB KIND ANSWER RESULT");
    const Checkout checkout = {argv[1], argv[2]};
    return check_answer(checkout, task_or_practice(checkout, argv[3]), argv[4], argv[5], argv[6]);
  } catch (const Error& error) {
    std::cout << error.what() << '\n';
    return error.exit_status();
  }
}
