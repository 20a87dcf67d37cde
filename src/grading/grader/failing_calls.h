/// @file
/// Makes CUDA calls fail on purpose, to see whether an answer checks them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace grading {

/// Whether a call of this name frees, destroys or releases something. Such a call may fail in
/// silence, because a destructor must not throw.
bool is_cleaning_up(std::string_view call);

/// Runs its argument, which calls the learner's code, while a call is set to fail.
using RunLearnersCode = std::function<void(const std::function<void()>&)>;

/// One use of a function that must throw if a CUDA call fails.
struct CheckedFunction {
  std::string name;
  /// Makes the arguments, and calls the function by way of `run`. The device is new each time.
  std::function<void(const RunLearnersCode& run)> use;
  /// If there are any, only the calls whose names start with one of these are made to fail.
  std::vector<std::string> only = {};
};

/// Uses each function once for every CUDA call that it makes, with that call failing, and fails the
/// check unless a std::exception comes out. Ignoring most failures misses the point.
///
/// Call it last in a check, with nothing left on the device: it restarts the simulator, and lets
/// all later findings pass. It does nothing on a GPU, or if the check has failed.
void expect_failures_are_thrown(const std::vector<CheckedFunction>& functions);

}  // namespace grading
