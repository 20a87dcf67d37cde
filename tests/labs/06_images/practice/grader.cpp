// The checks of labs/06_images/practice.cu.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>

#include "grader/exercise.h"

void invert(const int* in, int* out, int width);
void brighten(const int* in, int* out, int width, int height);
void double_pitched(int* image, std::size_t pitch, int width, int height);
void add_sideways(const int* in, int* out, int width, int height);
void brightest_nearby(const int* in, int* out, int width, int height);

namespace grading::practice {
namespace {

TEST(Practice, invert) {
  Exercise exercise({2, 2}, {3, 2});
  Array& in = exercise.input("in", {4, 6});
  Array& out = exercise.output("out", {4, 6}, [&](int i) { return 255 - in(i); });
  exercise.each_thread([&](const Thread& t) {
    t.reads(in, t.y, t.x);
    t.writes(out, t.y, t.x);
  });
  exercise.run(invert, in, out, 6);
}

TEST(Practice, brighten) {
  Exercise exercise({2, 2}, {3, 2});
  Array& in = exercise.input("in", {3, 5});
  Array& out = exercise.output("out", {3, 5}, [&](int i) { return in(i) + 100; });
  exercise.each_thread([&](const Thread& t) {
    t.reads(in, t.y, t.x);
    t.writes(out, t.y, t.x);
  });
  exercise.run(brighten, in, out, 5, 3);
  exercise.allow_in_all(15, Use::Write, out, "A thread past the right edge lands in the next row.");
}

TEST(Practice, double_pitched) {
  Exercise exercise({2, 2}, {3, 2});
  const auto start = [](int y, int x) { return 10 * y + x + 1; };
  Array& image = exercise.in_place("image", {3, 8}, start,
                                   [&](int y, int x) { return start(y, x) * (x < 5 ? 2 : 1); });
  exercise.each_thread([&](const Thread& t) {
    if (t.x >= 5) return;
    t.reads(image, t.y, t.x);
    t.writes(image, t.y, t.x);
  });
  exercise.run(double_pitched, image, 32, 5, 3);
}

TEST(Practice, add_sideways) {
  Exercise exercise({2, 2}, {3, 2});
  Array& in = exercise.input("in", {3, 5});
  Array& out = exercise.output("out", {3, 5}, [&](int y, int x) {
    return in.or_zero(y, x - 1) + in(y, x) + in.or_zero(y, x + 1);
  });
  exercise.each_thread([&](const Thread& t) {
    if (t.x >= 5) return;
    for (const int x : {t.x - 1, t.x, t.x + 1}) {
      t.reads(in, t.y, x);
    }
    t.writes(out, t.y, t.x);
  });
  exercise.run(add_sideways, in, out, 5, 3);
}

TEST(Practice, brightest_nearby) {
  Exercise exercise({2, 2}, {3, 2});
  Array& in = exercise.input("in", {4, 5});
  const auto of_row = [&](int y, int x) {
    return std::max({in.or_zero(y, x - 1), in.or_zero(y, x), in.or_zero(y, x + 1)});
  };
  Array& out = exercise.output("out", {4, 5}, [&](int y, int x) {
    return std::max({of_row(y - 1, x), of_row(y, x), of_row(y + 1, x)});
  });
  exercise.each_thread([&](const Thread& t) {
    if (t.x >= 5) return;
    for (int cell = 0; cell < 9; ++cell) {
      t.reads(in, t.y - 1 + cell / 3, t.x - 1 + cell % 3);
    }
    t.writes(out, t.y, t.x);
  });
  exercise.run(brightest_nearby, in, out, 5, 4);
}

}  // namespace
}  // namespace grading::practice
