#include "grading/course/practice.h"

#include "system/text.h"

namespace cudalabs {

std::optional<Lab> practice_of(const Lab& lab) {
  if (lab.is_practice) return std::nullopt;
  Lab practice = lab;
  practice.is_practice = true;
  practice.points = 0;
  practice.source = lab.folder / "practice.cu";
  practice.skeleton = lab.tests() / "practice" / "skeleton.cu";
  practice.solution = lab.solution.parent_path() / "practice.cu";
  // The learner may have deleted their file, and a handout has no solution.
  return fs::exists(practice.skeleton) ? std::optional(practice) : std::nullopt;
}

std::vector<Lab> with_practice(const std::vector<Lab>& labs) {
  std::vector<Lab> all;
  for (const Lab& lab : labs) {
    all.push_back(lab);
    if (const std::optional<Lab> practice = practice_of(lab)) all.push_back(*practice);
  }
  return all;
}

int count_exercises(const Lab& practice) {
  int kernels = 0;
  for (const std::string& line : split(read_file(practice.skeleton).value_or(""), '\n')) {
    if (line.starts_with("__global__")) ++kernels;
  }
  return kernels;
}

}  // namespace cudalabs
