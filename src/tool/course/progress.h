/// @file
/// How far the learner has got. It is kept in .lab/progress/, one small file for each lab.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "course/lab_choice.h"
#include "course/verdict.h"

namespace cudalabs::tool {

enum class LabState : std::uint8_t {
  NotStarted,  ///< The file is still the skeleton.
  Unchecked,   ///< Edited since it was last graded, if it ever was.
  Failing,
  Passed,
  StalePass,  ///< Edited since it passed.
  Skipped,    ///< It needs a GPU or a library.
  Missing,    ///< The learner's file is gone.
};

struct LabProgress {
  Lab lab;
  LabState state = LabState::NotStarted;
  Verdict verdict;  ///< Of the file as it is now. Empty unless Failing, Passed or Skipped.
};

struct LastGrade {
  Verdict verdict;
  bool is_stale = false;  ///< The file has changed since.
};

/// The grade of the file as it is now or, failing that, the newest. Builds nothing.
std::optional<LastGrade> last_grade(const Checkout& checkout, const Lab& lab);

/// When the learner's file was last edited or graded; the earliest time, if it never was.
fs::file_time_type last_worked_on(const Checkout& checkout, const Lab& lab);

/// Remembers a verdict on the learner's file, unless it is not a grade.
void record_progress(const Checkout& checkout, const Lab& lab, const Verdict& verdict);

/// The state of a lab, from our records and those that `ctest` leaves. Builds nothing.
LabProgress progress_of(const Checkout& checkout, const Lab& lab);

/// The state of every lab.
std::vector<LabProgress> read_progress(const Checkout& checkout);

/// The first lab that there is work to do on here; null if there is none.
const LabProgress* first_unfinished(const std::vector<LabProgress>& progress);

/// The lab that `typed` names or, if that is empty, the first unfinished one.
/// @throws Error if there is no such lab.
Lab named_or_current_lab(const Checkout& checkout, const std::string& typed);

}  // namespace cudalabs::tool
