/// @file
/// Grades for the person at the terminal.
#pragma once

#include "course/lab_choice.h"
#include "course/verdict.h"
#include "grading/grade.h"

namespace cudalabs::tool {

/// Like request_for(), but it uses the tool's libraries for hashes and encodings.
Request tool_request_for(const Checkout& checkout, const Lab& lab, const fs::path& source);

/// Sets up whatever is missing, and grades an answer. Only the learner's own file counts as
/// progress.
Verdict grade_lab(const Checkout& checkout, const Lab& lab, const AnswerChoice& answer);

}  // namespace cudalabs::tool
