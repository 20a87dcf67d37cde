/// @file
/// A lab's practice: small exercises that earn no points. It is described as a Lab of its own, so
/// that grading, hints, progress and backups serve both.
#pragma once

#include <optional>
#include <vector>

#include "grading/course/lab.h"

namespace cudalabs {

/// Nothing, if the lab has no practice.
std::optional<Lab> practice_of(const Lab& lab);

/// Each of `labs`, followed by its practice if it has one.
std::vector<Lab> with_practice(const std::vector<Lab>& labs);

/// How many kernels the learner is given to write. Builds nothing.
int count_exercises(const Lab& practice);

}  // namespace cudalabs
