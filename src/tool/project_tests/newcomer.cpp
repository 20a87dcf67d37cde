#include "project_tests/newcomer.h"

#include <fmt/format.h>

#include "grading/course/lab.h"
#include "system/error.h"
#include "system/json.h"
#include "system/text.h"

namespace cudalabs::tool {
namespace {

void get_first_verdict(const RunInClone& run) {
  const int status = run({"scripts/lab", "check", "04", "--solution"}).status;
  if (status != kExitPassed) throw Error(fmt::format("the first command exited with {}", status));
}

/// CTest fails alike for a verdict and for a crash, so it must also print what the tool prints.
void get_verdict_from_ctest(const RunInClone& run) {
  const Outcome ctest = run({"ctest", "-R", "lab03"});
  const Outcome tool = run({"scripts/lab", "check", "03"});
  if (tool.status != kExitFailed) {
    throw Error(fmt::format("the check of lab 03's skeleton exited with {}", tool.status));
  }
  const std::string headline = tool.output.substr(0, tool.output.find('\n'));
  if (ctest.succeeded() || headline.empty() || !contains(ctest.output, headline)) {
    throw Error("`ctest -R lab03` did not give the skeleton's verdict");
  }
}

/// A fresh system has no GPU, and its toolkit is too small to have every library.
bool may_be_skipped(const fs::path& clone, const Json& result) {
  const std::string number = result["lab"].string().substr(std::string_view("lab").size());
  const Lab lab = read_lab({.root = clone}, number + "_" + result["name"].string());
  const auto is_fetched_separately = [](const std::string& name) {
    return name == "cublas" || name == "cufft";
  };
  return lab.scores_on_gpu() || std::ranges::any_of(lab.libraries, is_fetched_separately);
}

void grade_every_solution(const fs::path& clone, const RunInClone& run) {
  run({"sh", "-c", "scripts/lab check --solution --json >solutions.json"});
  const auto results = Json::parse(read_file(clone / "solutions.json").value_or(""));
  if (!results || results->items().empty()) throw Error("the solutions got no verdicts");

  std::vector<std::string> faults;
  for (const Json& result : results->items()) {
    const std::string status = result["status"].string();
    if (status == "passed" || (status == "skipped" && may_be_skipped(clone, result))) continue;
    faults.push_back(fmt::format("{} ({})", result["lab"].string(), status));
  }
  if (!faults.empty()) {
    throw Error(fmt::format("solutions did not pass, as {} shows: {}",
                            display_path(clone / "solutions.json"), join(faults, ", ")));
  }
}

}  // namespace

void act_as_newcomer(const fs::path& clone, const RunInClone& run) {
  get_first_verdict(run);
  get_verdict_from_ctest(run);
  grade_every_solution(clone, run);
}

}  // namespace cudalabs::tool
