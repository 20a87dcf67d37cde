#include "grader/element_table.h"

#include <algorithm>
#include <iomanip>
#include <vector>

#include "text/concat.h"

namespace grading::practice {
namespace {

constexpr int kDrawingWidth = 76;
constexpr int kLabelWidth = 9;
constexpr int kGapWidth = 3;
constexpr std::size_t kMostStraysDrawn = 4;

std::string padded(const std::string& text, int width) {
  return concat(std::left, std::setw(width), text);
}

class TableDrawer {
 public:
  explicit TableDrawer(const ElementTable& table) : table_(table) {
    for (const auto& [index, text] : table.yours) {
      if (!table.shape.has(index)) strays_.push_back(index);
    }
    stray_count_ = strays_.size();
    strays_.resize(std::min(stray_count_, kMostStraysDrawn));
    for (const Cells* cells : {&table.yours, &table.should}) {
      for (const auto& [index, text] : *cells) {
        make_room_for(text);
      }
    }
  }

  std::string draw() {
    std::string text = concat(table_.title, "\n", table_.shape.rows == 1 ? as_row() : as_grids());
    if (stray_count_ > strays_.size()) {
      text += concat("  And ", stray_count_ - strays_.size(), " more outside the array.\n");
    }
    return text;
  }

 private:
  enum class Line { Indices, Yours, Should };

  void make_room_for(const std::string& text) {
    cell_width_ = std::max(cell_width_, static_cast<int>(text.size()) + 2);
  }

  [[nodiscard]] std::string label_of_should() const {
    return table_.differences.empty() && !table_.yours.empty() ? "both" : "should";
  }

  [[nodiscard]] std::string text_at(Line line, long index) const {
    if (line == Line::Indices) {
      return table_.shape.has(index) ? concat(index) : concat("(", index, ")");
    }
    const Cells& cells = line == Line::Yours ? table_.yours : table_.should;
    return cells.contains(index) ? cells.at(index) : ".";
  }

  [[nodiscard]] std::string cell(Line line, long index) const {
    const bool has_star = line == Line::Yours && table_.differences.contains(index);
    return concat(std::setw(cell_width_ - 1), text_at(line, index), has_star ? '*' : ' ');
  }

  /// A line of indices with the cells below it, in as many pieces as it takes.
  std::string strip(const std::vector<long>& indices) {
    for (const long index : indices) {
      make_room_for(text_at(Line::Indices, index));
    }
    const std::size_t per_piece = (kDrawingWidth - kLabelWidth) / cell_width_;
    std::string text;
    for (std::size_t first = 0; first < indices.size(); first += per_piece) {
      const auto add_line = [&](const std::string& label, Line line) {
        text += padded("  " + label, kLabelWidth);
        for (std::size_t i = first; i < std::min(first + per_piece, indices.size()); ++i) {
          text += cell(line, indices[i]);
        }
        text += '\n';
      };
      add_line("index", Line::Indices);
      if (!table_.differences.empty()) add_line("yours", Line::Yours);
      add_line(label_of_should(), Line::Should);
    }
    return text;
  }

  std::string as_row() {
    std::vector<long> indices = strays_;
    for (long index = 0; index < table_.shape.size(); ++index) {
      indices.push_back(index);
    }
    std::ranges::sort(indices);
    return strip(indices);
  }

  /// A heading, and then the columns from `first` up to `end` of each row.
  [[nodiscard]] std::vector<std::string> grid(Line line, int first, int end) const {
    std::string heading = line == Line::Yours ? "yours" : label_of_should();
    if (end - first < table_.shape.columns) heading += concat(", from column ", first);
    std::vector<std::string> lines = {"  " + heading};
    for (int row = 0; row < table_.shape.rows; ++row) {
      lines.emplace_back("  ");
      for (int column = first; column < end; ++column) {
        lines.back() += cell(line, row * table_.shape.columns + column);
      }
    }
    return lines;
  }

  /// The two grids side by side if they fit, or else one above the other.
  [[nodiscard]] std::string grids(int first, int end) const {
    std::vector<std::string> lines = grid(Line::Should, first, end);
    if (!table_.differences.empty()) {
      const std::vector<std::string> yours = grid(Line::Yours, first, end);
      const int width = static_cast<int>(std::max(yours.front().size(), yours.back().size()));
      if (2 * width + kGapWidth > kDrawingWidth) {
        lines.insert(lines.begin(), yours.begin(), yours.end());
      } else {
        for (std::size_t i = 0; i < lines.size(); ++i) {
          lines[i] = padded(yours[i], width + kGapWidth) + lines[i];
        }
      }
    }
    std::string text;
    for (const std::string& line : lines) {
      text += line + "\n";
    }
    return text;
  }

  std::string as_grids() {
    const int per_piece = (kDrawingWidth - 2) / cell_width_;
    std::string text;
    for (int first = 0; first < table_.shape.columns; first += per_piece) {
      text += grids(first, std::min(first + per_piece, table_.shape.columns));
    }
    return strays_.empty() ? text : concat(text, "  outside the array\n", strip(strays_));
  }

  const ElementTable& table_;
  std::vector<long> strays_;  // The first few indices outside the shape.
  std::size_t stray_count_ = 0;
  int cell_width_ = 3;  // With a space before the text, and room for a star after it.
};

}  // namespace

std::string draw(const ElementTable& table) { return TableDrawer(table).draw(); }

}  // namespace grading::practice
