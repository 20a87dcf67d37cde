/// @file
/// Finds the lab that a user means.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grading/course/lab.h"

namespace cudalabs::tool {

/// Whether `typed` leads to `file` of `lab`, from here or from the root of the course.
bool is_path_of(const Lab& lab, const fs::path& typed, const fs::path& file);

/// The lab that `typed` means: 4, 04, lab04, its name, its folder or its source file.
std::optional<Lab> match_lab(const std::vector<Lab>& labs, const std::string& typed);

/// Like match_lab(). @throws Error, with a suggestion, if there is no such lab.
Lab require_lab(const std::vector<Lab>& labs, const std::string& typed);

/// " Did you mean `vector_add`?", or empty.
std::string suggest_lab(const std::vector<Lab>& labs, const std::string& typed);

/// "lab 04" or "lab 04's practice".
std::string name_in_prose(const Lab& lab);

/// The learner's file, or the reference solution. @throws Error if that file is missing.
fs::path answer_to(const Lab& lab, bool solution);

/// Which answer to a lab the command line means.
struct AnswerChoice {
  /// @throws Error if the file is missing, or if both members are set.
  [[nodiscard]] fs::path path(const Lab& lab) const;
  [[nodiscard]] bool is_learners() const { return !solution && file.empty(); }
  /// The option as it would be typed again, after a space. Empty for the learner's own file.
  [[nodiscard]] std::string as_option() const;

  bool solution = false;
  std::string file = {};  ///< From --file.
};

inline constexpr const char* kFileHelp = "Use this file as the lab's answer, in place of yours";

}  // namespace cudalabs::tool
