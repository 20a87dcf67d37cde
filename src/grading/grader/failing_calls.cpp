#include "grader/failing_calls.h"

#include <driver_types.h>

#include <algorithm>
#include <exception>
#include <optional>

#include "grader/check.h"

namespace grading {
namespace {

/// What came of one use of a function.
struct Outcome {
  std::vector<std::string> calls;
  bool has_thrown = false;
};

/// Uses `function` on a new device, with its call number `failing`, if any, made to fail.
Outcome use_once(const CheckedFunction& function, std::optional<std::size_t> failing) {
  simulator()->abandon_work();
  Outcome outcome;
  function.use([&](const std::function<void()>& code) {
    const std::size_t earlier = simulator()->calls().size();
    // The Driver API gives its own unknown error the same number.
    if (failing) simulator()->fail_call(earlier + *failing, cudaErrorUnknown);
    try {
      code();
    } catch (const std::exception&) {
      outcome.has_thrown = true;
    }
    outcome.calls = simulator()->calls();
    outcome.calls.erase(outcome.calls.begin(),
                        outcome.calls.begin() + static_cast<std::ptrdiff_t>(earlier));
  });
  return outcome;
}

bool has_part(std::string_view call, std::string_view part) {
  return call.find(part) != std::string_view::npos;
}

/// A call that only asks about errors has no failure of its own to report.
bool must_be_checked(std::string_view call) {
  return !is_cleaning_up(call) && !has_part(call, "Error");
}

/// How many of `calls` it takes to queue all the work and wait for it. Any later call may be a
/// destructor's, such as a wait before it frees memory.
std::size_t count_working_calls(const std::vector<std::string>& calls) {
  std::size_t count = calls.size();
  bool is_work_queued = false;
  for (std::size_t index = 0; index < calls.size(); ++index) {
    const std::string& call = calls[index];
    const bool is_copy = has_part(call, "Memcpy");
    if (is_copy || has_part(call, "Launch")) {
      is_work_queued = true;
      count = calls.size();
    }
    const bool waits = has_part(call, "Synchronize") || (is_copy && !has_part(call, "Async"));
    if (is_work_queued && waits) {
      is_work_queued = false;
      count = index + 1;
    }
  }
  return count;
}

bool is_chosen(const CheckedFunction& function, std::string_view call) {
  const auto starts_the_call = [&](const std::string& start) { return call.starts_with(start); };
  return function.only.empty() || std::ranges::any_of(function.only, starts_the_call);
}

/// Code that carries on after a failure, even to check at its end, makes all kinds of mistakes.
void allow_every_mistake() {
  for (int kind = 0; kind < static_cast<int>(sim::Kind::Unsupported); ++kind) {
    simulator()->allow(static_cast<sim::Kind>(kind));
  }
}

struct IgnoredCall {
  std::string function;
  std::string call;
};

/// Two calls go by other names in the learner's source.
const char* advice_on(std::string_view call) {
  if (call == "cudaLaunchKernel") return "After a launch, pass cudaGetLastError() to require.";
  if (call == "cudaHostAlloc") return "Pass every status to require, cudaMallocHost's too.";
  return "Pass every status to require.";
}

void report_ignored_calls(const std::vector<IgnoredCall>& ignored, std::size_t tried) {
  const auto& [function, call] = ignored.front();
  now_trying(concat(function, ", when ", call, " fails"));
  const std::string explanation =
      concat("Nothing was thrown. The grader made ", count_of(tried, "call"),
             " fail, one at a time, and ", ignored.size(),
             " went unnoticed.\nThe contract says that a failure throws. ", advice_on(call));
  if (2 * ignored.size() > tried) {
    miss_point(explanation);
  } else {
    fail(explanation);
  }
}

}  // namespace

bool is_cleaning_up(std::string_view call) {
  const auto verbs = {"Free", "Destroy", "Release", "Unload", "Unregister", "PopCurrent"};
  return std::ranges::any_of(verbs, [&](const char* verb) { return has_part(call, verb); });
}

void expect_failures_are_thrown(const std::vector<CheckedFunction>& functions) {
  if (simulator() == nullptr || has_failed()) return;
  simulator()->restart_on(simulator()->machine("h100"));  // Reports the check's own leaks first.
  allow_every_mistake();

  std::size_t tried = 0;
  std::vector<IgnoredCall> ignored;
  for (const CheckedFunction& function : functions) {
    now_trying(function.name);
    const std::vector<std::string> calls = use_once(function, std::nullopt).calls;
    const std::size_t working_calls = count_working_calls(calls);
    for (std::size_t index = 0; index < working_calls; ++index) {
      if (!must_be_checked(calls[index]) || !is_chosen(function, calls[index])) continue;
      now_trying(concat(function.name, ", when ", calls[index], " fails"));
      const Outcome outcome = use_once(function, index);
      // A function may make a call only the first time that it runs.
      if (index >= outcome.calls.size() || outcome.calls[index] != calls[index]) continue;
      ++tried;
      if (!outcome.has_thrown) ignored.push_back({function.name, calls[index]});
    }
  }
  simulator()->abandon_work();
  if (!ignored.empty()) report_ignored_calls(ignored, tried);
}

}  // namespace grading
