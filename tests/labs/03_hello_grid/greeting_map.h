/// @file
/// Counts the greetings from each position of a grid, and draws them.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "grader/backend.h"

namespace grading {

/// Which threads said hello, and how often.
class GreetingMap {
 public:
  /// Reads `output`, in which a position has `coordinates` numbers (2 or 3).
  GreetingMap(sim::Dim3 grid, sim::Dim3 block, int coordinates, const std::string& output);

  [[nodiscard]] std::size_t missing() const;  ///< Positions that no line names.
  [[nodiscard]] std::size_t doubled() const;  ///< Positions that several lines name.

  /// The greetings from positions that the grid does not have.
  [[nodiscard]] const std::vector<std::string>& outside() const { return outside_; }

  /// The lines that are not greetings.
  [[nodiscard]] const std::vector<std::string>& unreadable() const { return unreadable_; }

  /// The grid, with a gap between blocks, and a key.
  [[nodiscard]] std::string draw() const;

 private:
  void add(const std::string& line, int coordinates);
  [[nodiscard]] std::size_t index(unsigned layer, unsigned row, unsigned col) const;
  [[nodiscard]] std::string draw_row(unsigned layer, unsigned row) const;

  sim::Dim3 block_;
  sim::Dim3 size_;  // Of the whole grid, in threads.
  std::vector<int> counts_;
  std::vector<std::string> outside_;
  std::vector<std::string> unreadable_;
};

}  // namespace grading
