/// @file
/// Draws an array as text, in its shape: what became of each element, beside what should have.
#pragma once

#include <map>
#include <set>
#include <string>

namespace grading::practice {

/// The shape of an array. A single number is the length of one row.
struct Shape {
  Shape(int length) : rows(1), columns(length) {}
  Shape(int row_count, int column_count) : rows(row_count), columns(column_count) {}

  [[nodiscard]] int size() const { return rows * columns; }
  [[nodiscard]] bool has(long index) const { return index >= 0 && index < size(); }
  [[nodiscard]] bool has(int row, int column) const {
    return row >= 0 && row < rows && column >= 0 && column < columns;
  }

  int rows;
  int columns;
};

/// A short text for each element, by its index. An element that has none is drawn as a dot.
using Cells = std::map<long, std::string>;

struct ElementTable {
  std::string title;
  Shape shape;
  Cells yours = {};  ///< Its indices may lie outside the shape.
  Cells should = {};
  std::set<long> differences = {};  ///< These get a star.
};

/// Lines that fit a verdict at 80 columns. With no differences, the array is drawn once.
std::string draw(const ElementTable& table);

}  // namespace grading::practice
