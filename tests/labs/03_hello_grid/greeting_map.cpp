#include "greeting_map.h"

#include <algorithm>
#include <cstdio>
#include <iomanip>
#include <sstream>

#include "text/concat.h"

namespace grading {
namespace {

char symbol_for(int greetings) {
  if (greetings == 0) return '.';
  if (greetings == 1) return 'o';
  return greetings <= 9 ? static_cast<char>('0' + greetings) : '+';
}

}  // namespace

GreetingMap::GreetingMap(sim::Dim3 grid, sim::Dim3 block, int coordinates,
                         const std::string& output)
    : block_(block),
      size_{grid.x * block.x, grid.y * block.y, grid.z * block.z},
      counts_(size_.volume()) {
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    add(line, coordinates);
  }
}

std::size_t GreetingMap::missing() const { return std::count(counts_.begin(), counts_.end(), 0); }

std::size_t GreetingMap::doubled() const {
  return std::count_if(counts_.begin(), counts_.end(), [](int count) { return count > 1; });
}

std::string GreetingMap::draw() const {
  std::string picture;
  for (unsigned layer = 0; layer < size_.z; ++layer) {
    if (size_.z > 1) picture += concat("layer ", layer, "\n");
    for (unsigned row = 0; row < size_.y; ++row) {
      if (row > 0 && row % block_.y == 0) picture += '\n';
      picture += draw_row(layer, row);
    }
    picture += '\n';
  }
  return picture + "o once   . missing   2-9 that many times   + more\n";
}

void GreetingMap::add(const std::string& line, int coordinates) {
  unsigned layer = 0;
  unsigned row = 0;
  unsigned col = 0;
  int length = -1;  // %n sets this only if all before it has matched.
  if (coordinates == 2) {
    std::sscanf(line.c_str(), "hello from (%9u,%9u) %n", &row, &col, &length);
  } else {
    std::sscanf(line.c_str(), "hello from (%9u,%9u,%9u) %n", &layer, &row, &col, &length);
  }

  if (length != static_cast<int>(line.size())) {
    unreadable_.push_back(line);
  } else if (layer >= size_.z || row >= size_.y || col >= size_.x) {
    outside_.push_back(line);
  } else {
    ++counts_[index(layer, row, col)];
  }
}

std::size_t GreetingMap::index(unsigned layer, unsigned row, unsigned col) const {
  return (std::size_t{layer} * size_.y + row) * size_.x + col;
}

std::string GreetingMap::draw_row(unsigned layer, unsigned row) const {
  std::string text = concat("row ", std::setw(2), row);
  for (unsigned col = 0; col < size_.x; ++col) {
    text += col % block_.x == 0 ? "   " : " ";
    text += symbol_for(counts_[index(layer, row, col)]);
  }
  return text + '\n';
}

}  // namespace grading
