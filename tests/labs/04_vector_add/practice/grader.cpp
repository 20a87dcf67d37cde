// The checks of labs/04_vector_add/practice.cu.

#include <gtest/gtest.h>

#include "grader/exercise.h"
#include "grader/random_data.h"

void add_ten(const float* in, float* out);
void square(const float* in, float* out, int n);
void scale(const float* in, float* out, float factor, int n);
void reverse(const float* in, float* out, int n);
void differences(const float* in, float* out, int n);
void interleave(const float* a, const float* b, float* out, int n);

namespace grading::practice {
namespace {

TEST(Practice, add_ten) {
  Exercise exercise(1, 8);
  Array& in = exercise.input("in", 8);
  Array& out = exercise.output("out", 8, [&](int i) { return in(i) + 10; });
  exercise.each_thread([&](const Thread& t) {
    t.reads(in, t.x);
    t.writes(out, t.x);
  });
  exercise.run(add_ten, in, out);
}

TEST(Practice, square) {
  Exercise exercise(1, 8);
  Array& in = exercise.input("in", 6);
  Array& out = exercise.output("out", 6, [&](int i) { return in(i)*in(i); });
  exercise.each_thread([&](const Thread& t) {
    t.reads(in, t.x);
    t.writes(out, t.x);
  });
  exercise.run(square, in, out, 6);
}

TEST(Practice, scale) {
  Exercise exercise(3, 4);
  const int factor = random_int(3, 9);
  Array& in = exercise.input("in", 10);
  Array& out = exercise.output("out", 10, [&](int i) { return factor * in(i); });
  exercise.each_thread([&](const Thread& t) {
    t.reads(in, t.x);
    t.writes(out, t.x);
  });
  exercise.run(scale, in, out, factor, 10);
}

TEST(Practice, reverse) {
  Exercise exercise(3, 4);
  Array& in = exercise.input("in", 10);
  Array& out = exercise.output("out", 10, [&](int i) { return in(9 - i); });
  exercise.each_thread([&](const Thread& t) {
    t.reads(in, 9 - t.x);
    t.writes(out, t.x);
  });
  exercise.run(reverse, in, out, 10);
}

TEST(Practice, differences) {
  Exercise exercise(3, 4);
  Array& in = exercise.input("in", 10);
  Array& out = exercise.output("out", 9, [&](int i) { return in(i + 1) - in(i); });
  exercise.each_thread([&](const Thread& t) {
    if (t.x >= 9) return;
    t.reads(in, t.x);
    t.reads(in, t.x + 1);
    t.writes(out, t.x);
  });
  exercise.run(differences, in, out, 10);
}

TEST(Practice, interleave) {
  Exercise exercise(2, 4);
  Array& a = exercise.input("a", 6);
  Array& b = exercise.input("b", 6, [&](int i) { return 10 * a(i); });
  Array& out = exercise.output("out", 12, [&](int i) { return i % 2 == 0 ? a(i / 2) : b(i / 2); });
  exercise.each_thread([&](const Thread& t) {
    t.reads(a, t.x);
    t.reads(b, t.x);
    t.writes(out, 2 * t.x);
    t.writes(out, 2 * t.x + 1);
  });
  exercise.run(interleave, a, b, out, 6);
}

}  // namespace
}  // namespace grading::practice
