#include "gradebook/class_grading.h"

#include <fmt/format.h>

#include <memory>
#include <set>

#include "course/grading.h"
#include "gradebook/sandbox.h"
#include "terminal/parallel.h"
#include "terminal/terminal.h"

namespace cudalabs::tool {
namespace {

Verdict verdict_without_grade(const Lab& lab, Status status, const std::string& reason) {
  return verdict_without_checks(lab, status, "NOT GRADED: " + reason);
}

/// Grades answers to one lab.
class LabMarker {
 public:
  LabMarker(const ClassSettings& settings, const Lab& lab) : settings_(settings), lab_(lab) {}

  [[nodiscard]] const Lab& lab() const { return lab_; }

  /// Builds the grader and tries it on the solution, under the students' conditions. If that does
  /// not get full marks the fault is ours, and nobody is to lose points for it.
  void try_solution() {
    // A handout has no solutions, but its skeleton at least shows that the checks can run.
    const bool has_solution = fs::exists(lab_.solution);
    const Verdict trial =
        grade_copy(has_solution ? lab_.solution : lab_.skeleton, /*prebuilt=*/false);
    checks_ = trial.total;
    if (trial.status == Status::Skipped) {
      refusal_ =
          verdict_without_grade(lab_, Status::Skipped, "this machine lacks " + trial.needs + ".");
    } else if (has_solution ? trial.status != Status::Passed : checks_ == 0) {
      refusal_ = verdict_without_grade(
          lab_, Status::Error,
          "the fault is in the set-up: the course's own answer does not pass.");
      tell(fmt::format("\nThe course's own answer to {} does not pass, so nobody's is graded:\n{}",
                       lab_.id(), trial.text()));
    }
  }

  [[nodiscard]] Verdict grade(const fs::path& answer) const {
    if (refusal_) return *refusal_;
    Verdict verdict = grade_copy(answer, /*prebuilt=*/true);
    const bool adds_up =
        (verdict.total == checks_ || verdict.total == 0) && verdict.score <= lab_.points;
    if (adds_up) return verdict;
    return verdict_without_grade(lab_, Status::Unsupported,
                                 fmt::format("it reports {} of {} checks passed, but the lab has "
                                             "{}. The code interferes with the grader.",
                                             verdict.passed, verdict.total, checks_));
  }

 private:
  [[nodiscard]] Verdict grade_copy(const fs::path& answer, bool prebuilt) const {
    const TemporaryFolder scratch;
    const fs::path source = scratch.path() / lab_.source.filename();
    fs::copy_file(answer, source);
    fs::permissions(source, fs::perms::owner_read | fs::perms::others_read);

    Request request = tool_request_for(settings_.checkout, lab_, source);
    // The simulator sets the score, so the driver meets students' code only where it has to.
    request.use_gpu = lab_.scores_on_gpu();
    request.seed = settings_.seed;
    request.confinement = confinement_for(settings_);
    request.prebuilt = prebuilt;
    request.scratch = scratch.path();
    if (settings_.private_tests.contains(lab_.id())) {
      request.private_tests = settings_.private_tests.at(lab_.id());
      request.private_build = private_build_.path();
    }
    // Messages name the file as the student knows it.
    return with_path_replaced(cudalabs::grade(request), source,
                              lab_.source.lexically_relative(settings_.checkout.root));
  }

  const ClassSettings& settings_;
  const Lab& lab_;
  TemporaryFolder private_build_;
  int checks_ = 0;
  std::optional<Verdict> refusal_;
};

struct GradingTask {
  const LabMarker* marker;
  std::string sha256;
  bool needs_second_try = false;
};

/// The hashes of the answers to `lab` that have no score yet.
std::set<std::string> unscored_answers(const OutputFolder& out, const Lab& lab,
                                       const std::vector<Student>& students) {
  std::set<std::string> hashes;
  for (const Student& student : students) {
    const Answer& answer = student.answers.at(lab.id());
    if (answer.kind != Answer::Kind::Found) continue;
    const std::optional<Verdict> earlier = out.result(lab, answer.sha256);
    if (!earlier || !earlier->has_score()) hashes.insert(answer.sha256);
  }
  return hashes;
}

void do_grading_task(const OutputFolder& out, GradingTask& task) {
  const Verdict verdict = task.marker->grade(out.answer_file(task.sha256));
  // A neighbour may have taken the memory, so this is not yet held against it.
  task.needs_second_try = verdict.cut_short && !task.needs_second_try;
  if (!task.needs_second_try) {
    write_verdict(out.result_file(task.marker->lab(), task.sha256), verdict);
  }
}

}  // namespace

void grade_answers(const ClassSettings& settings, const OutputFolder& out,
                   const std::vector<Student>& students) {
  std::vector<std::unique_ptr<LabMarker>> markers;
  std::vector<GradingTask> tasks;
  for (const Lab& lab : settings.labs) {
    const std::set<std::string> hashes = unscored_answers(out, lab, students);
    if (hashes.empty()) continue;
    markers.push_back(std::make_unique<LabMarker>(settings, lab));
    for (const std::string& sha256 : hashes) {
      tasks.push_back({markers.back().get(), sha256});
    }
  }

  const auto do_task = [&](std::size_t index) { do_grading_task(out, tasks[index]); };
  run_in_parallel("Building and trying the graders", markers.size(), settings.jobs,
                  [&](std::size_t index) { markers[index]->try_solution(); });
  run_in_parallel("Grading new, distinct files", tasks.size(), settings.jobs, do_task);
  std::erase_if(tasks, [](const GradingTask& task) { return !task.needs_second_try; });
  run_in_parallel("Grading again, alone, what was cut short", tasks.size(), 1, do_task);
}

}  // namespace cudalabs::tool
