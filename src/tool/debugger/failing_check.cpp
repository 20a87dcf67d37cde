#include "debugger/failing_check.h"

#include <fmt/format.h>

#include "course/grading.h"
#include "grading/attempt.h"
#include "system/error.h"
#include "system/text.h"
#include "terminal/terminal.h"

namespace cudalabs::tool {
namespace {

/// Code that is not optimised takes this many times as long, at most.
constexpr int kSlownessOfDebugging = 20;

Outcome run_check(Grader grader, std::size_t number, const Environment& settings) {
  grader.process.environment.insert(settings.begin(), settings.end());
  GraderProcess process(grader, number);
  while (const std::optional<Event> event = process.next_event()) {
    if (event->type == Event::Type::Ended || event->type == Event::Type::Skipped) break;
  }
  process.await_exit();
  return {};
}

Verdict grade_on_simulator(Request request) {
  StatusLine status;
  status.show(fmt::format("Looking for the first check that {} fails...", request.lab.id()));
  request.use_gpu = false;
  Verdict verdict = grade(request);
  if (verdict.checks.empty() || !verdict.is_grade()) {
    throw Error(trim(verdict.text()), exit_status_for({verdict}));
  }
  return verdict;
}

}  // namespace

std::optional<Recording> record_failing_check(const BuildTree& build, const Lab& lab,
                                              const fs::path& answer, Json plan) {
  const fs::path debugger = provide_debugger(build);
  Request request = tool_request_for(build.checkout(), lab, answer);
  const Verdict verdict = grade_on_simulator(request);
  if (verdict.status != Status::Failed) return std::nullopt;

  std::optional<Recording> found;
  request.limits.time *= kSlownessOfDebugging;
  with_grader_for_debugging(request, build.toolchain(), [&](const Grader& grader) {
    for (std::size_t number = 0; number < verdict.checks.size() && !found; ++number) {
      const CheckVerdict& check = verdict.checks[number];
      if (check.status != CheckStatus::Failed) continue;
      Recording recording =
          record(debugger, plan.set("input", check.input),
                 [&](const Environment& settings) { return run_check(grader, number, settings); });
      if (recording.outline["launch_count"].number() == 0) continue;
      recording.outcome.output = check.message;
      recording.check = check.name + (check.input.empty() ? "" : fmt::format(" ({})", check.input));
      found = std::move(recording);
    }
  });
  return found;
}

}  // namespace cudalabs::tool
