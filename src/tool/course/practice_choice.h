/// @file
/// Decides whether a command means a lab's task or its practice.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grading/course/practice.h"

namespace cudalabs::tool {

/// The practice that the learner is working on: of all the files of `labs`, it was edited or
/// graded last, and it has not passed.
std::optional<Lab> practice_in_hand(const Checkout& checkout, const std::vector<Lab>& labs);

/// The lab that `typed` names, as for named_or_current_lab(), or its practice if that is asked for
/// or `typed` is the path of a practice.cu. Unnamed practice is the one in hand, if there is one.
/// @throws Error, naming the labs that have practice, if this one has none.
Lab choose_task_or_practice(const Checkout& checkout, const std::string& typed, bool practice);

/// The practice in hand, of the lab that `typed` names or else of any; nothing if there is none.
std::optional<Lab> named_practice_in_hand(const Checkout& checkout, const std::string& typed);

/// The lines that say what to read and edit, with the lab's practice until that has passed.
std::string files_to_open(const Checkout& checkout, const Lab& lab);

/// "practice 2 of 5", by the last grading. Builds nothing.
std::string describe_practice(const Checkout& checkout, const Lab& practice);

}  // namespace cudalabs::tool
