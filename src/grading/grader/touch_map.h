/// @file
/// Which threads read and wrote each element of an exercise's arrays, and its picture.
#pragma once

#include <compare>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "cudalabs/touch.h"
#include "grader/element_table.h"

namespace grading::practice {

using cudalabs::sim::Use;

/// One thread's use of one element.
struct ElementTouch {
  std::size_t array;  ///< Its number in the exercise.
  Use use;
  int block;
  long index;  ///< It may lie outside the array.
  int thread;  ///< Counted across the whole grid, row by row.

  friend auto operator<=>(const ElementTouch&, const ElementTouch&) = default;
};

/// How often a thread touches an element, and when, makes no difference here.
using TouchMap = std::set<ElementTouch>;

/// An array as it is drawn. In shared memory the learner chooses its name, and may pad its rows.
struct DrawnArray {
  std::string name;
  Shape shape;
  bool is_shared = false;
};

/// "3", "0,4" or "2-5"; and "0+3" for thread 0 and three others, if a list would be too long.
std::string name_threads(const std::set<int>& threads);

/// A table for each use of each array. A shared array is drawn for one block: the first in which
/// the two maps differ.
std::vector<ElementTable> tables_of_touches(const std::vector<DrawnArray>& arrays,
                                            const TouchMap& yours, const TouchMap& should);

}  // namespace grading::practice
