// An array of the race check's records in a small form. Neighbouring elements are nearly always
// touched by neighbouring threads, so the records come in long, even steps.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

namespace cudalabs::sim {

// A Cell is one or more 64-bit words.
template <typename Cell>
class PackedCells {
 public:
  PackedCells() = default;

  explicit PackedCells(const std::vector<Cell>& cells) : size_(cells.size()) {
    for (std::size_t word = 0; word < kWords; ++word) {
      for (std::size_t i = 0; i < size_;) {
        Run run = {word_of(cells[i], word), 0, 1};
        if (i + 1 < size_) run.step = word_of(cells[i + 1], word) - run.first;
        while (i + run.length < size_ &&
               word_of(cells[i + run.length], word) == run.first + run.length * run.step) {
          ++run.length;
        }
        runs_.push_back(run);
        i += run.length;
      }
    }
    runs_.shrink_to_fit();
  }

  [[nodiscard]] std::vector<Cell> unpack() const {
    std::vector<Cell> cells(size_);
    std::size_t next = 0;
    for (const Run& run : runs_) {
      std::byte* place = reinterpret_cast<std::byte*>(&cells[next % size_]) + next / size_ * 8;
      for (std::uint64_t i = 0; i < run.length; ++i) {
        const std::uint64_t value = run.first + i * run.step;
        std::memcpy(place + i * sizeof(Cell), &value, 8);
      }
      next += run.length;
    }
    return cells;
  }

  [[nodiscard]] std::size_t bytes() const { return runs_.size() * sizeof(Run); }

 private:
  static constexpr std::size_t kWords = sizeof(Cell) / 8;

  struct Run {
    std::uint64_t first;
    std::uint64_t step;
    std::uint64_t length;
  };

  static std::uint64_t word_of(const Cell& cell, std::size_t word) {
    std::uint64_t value = 0;
    std::memcpy(&value, reinterpret_cast<const std::byte*>(&cell) + 8 * word, 8);
    return value;
  }

  std::size_t size_ = 0;
  std::vector<Run> runs_;  // all the cells' first words, then their second
};

}  // namespace cudalabs::sim
