// The checks of labs/03_hello_grid/practice.cu.

#include <gtest/gtest.h>

#include <utility>

#include "grader/exercise.h"

void own_place(int* out);
void name_blocks(int* out);
void count_down(int* out);
void row_and_column(int* table);
void across_blocks(int* table);
void layers(int* cube);

namespace grading::practice {
namespace {

TEST(Practice, own_place) {
  Exercise exercise(1, 8);
  Array& out = exercise.output("out", 8, [](int i) { return i; });
  exercise.each_thread([&](const Thread& t) { t.writes(out, t.x); });
  exercise.run(own_place, out);
}

TEST(Practice, name_blocks) {
  Exercise exercise(3, 4);
  Array& out = exercise.output("out", 12, [](int i) { return i / 4; });
  exercise.each_thread([&](const Thread& t) { t.writes(out, t.x); });
  exercise.run(name_blocks, out);
}

TEST(Practice, count_down) {
  for (const auto& [blocks, threads] : {std::pair(3, 4), std::pair(2, 3)}) {
    const int n = blocks * threads;
    Exercise exercise(blocks, threads);
    Array& out = exercise.output("out", n, [n](int i) { return n - 1 - i; });
    exercise.each_thread([&](const Thread& t) { t.writes(out, t.x); });
    exercise.run(count_down, out);
    if (has_failed()) return;
  }
}

TEST(Practice, row_and_column) {
  Exercise exercise(1, {5, 3});
  Array& table = exercise.output("table", {3, 5}, [](int y, int x) { return 10 * y + x; });
  exercise.each_thread([&](const Thread& t) { t.writes(table, t.y, t.x); });
  exercise.run(row_and_column, table);
}

TEST(Practice, across_blocks) {
  Exercise exercise({2, 2}, {3, 2});
  Array& table = exercise.output("table", {4, 6}, [](int y, int x) { return 10 * y + x; });
  exercise.each_thread([&](const Thread& t) { t.writes(table, t.y, t.x); });
  exercise.run(across_blocks, table);
}

TEST(Practice, layers) {
  Exercise exercise({1, 1, 2}, {4, 2, 2});
  Array& cube = exercise.output(
      "cube", {8, 4}, [](int line, int x) { return 100 * (line / 2) + 10 * (line % 2) + x; });
  exercise.each_thread([&](const Thread& t) { t.writes(cube, t.number); });
  exercise.run(layers, cube);
}

}  // namespace
}  // namespace grading::practice
