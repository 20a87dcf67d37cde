// The checks of labs/08_reduction/practice.cu.

#include <gtest/gtest.h>

#include <algorithm>

#include "grader/exercise.h"
#include "grader/random_data.h"

void fold_in_half(const float* in, float* out);
void count_of_share(const float* in, int n, float limit, int* out);
void smallest_by_tree(const float* in, float* out);
void step_to_next_lane(const float* in, float* out);
void smallest_in_warp(const float* in, int n, float* out);
void smallest_in_block(const float* in, float* out);

namespace grading::practice {
namespace {

Values with_smallest_at(int place) {
  return [place](int i) { return i == place ? random_int(1, 9) : random_int(10, 99); };
}

void require_only_shuffles(const Exercise& exercise) {
  if (exercise.counters().shared_store_requests == 0) return;
  fail("The values are right, but they go through shared memory. Use shuffles.");
}

TEST(Practice, fold_in_half) {
  Exercise exercise(1, 8);
  Array& in = exercise.input("in", 8);
  Array& out = exercise.output("out", 4, [&](int i) { return std::min(in(i), in(i + 4)); });
  exercise.each_thread([&](const Thread& t) {
    if (t.x >= 4) return;
    t.reads(in, t.x);
    t.reads(in, t.x + 4);
    t.writes(out, t.x);
  });
  exercise.run(fold_in_half, in, out);
}

TEST(Practice, count_of_share) {
  Exercise exercise(2, 4);
  Array& in = exercise.input("in", 20);
  const auto counts = [&](int i) { return i < 20 && in(i) > 6 ? 1 : 0; };
  Array& out =
      exercise.output("out", 8, [&](int i) { return counts(i) + counts(i + 8) + counts(i + 16); });
  exercise.each_thread([&](const Thread& t) {
    for (const int step : {0, 8, 16}) {
      t.reads(in, t.x + step);
    }
    t.writes(out, t.x);
  });
  exercise.run(count_of_share, in, 20, 6, out);
}

TEST(Practice, smallest_by_tree) {
  Exercise exercise(1, 16);
  Array& in = exercise.input("in", 16, with_smallest_at(15));
  Array& tile = exercise.shared("tile", 16);
  Array& out = exercise.output("out", 1, [&](int) { return in(15); });
  exercise.each_thread([&](const Thread& t) {
    t.reads(in, t.x);
    t.writes(tile, t.x);
    if (t.x < 8) t.reads(tile, t.x);
    for (const int distance : {8, 4, 2, 1}) {
      if (t.x < distance) t.reads(tile, t.x + distance);
    }
    t.writes(out, t.x);
  });
  exercise.run(smallest_by_tree, in, out);
  exercise.allow_each_thread(12, Use::Read, tile, "A tree needs only 4 steps for 16 values.");
}

TEST(Practice, step_to_next_lane) {
  Exercise exercise(1, 32);
  Array& in = exercise.input("in", 32);
  Array& out = exercise.output("out", 32, [&](int i) { return i < 31 ? in(i + 1) - in(i) : 0; });
  exercise.each_thread([&](const Thread& t) {
    t.reads(in, t.x);
    t.writes(out, t.x);
  });
  exercise.run(step_to_next_lane, in, out);
  exercise.allow_each_thread(1, Use::Read, in, "Get the next lane's value with a shuffle.");
  require_only_shuffles(exercise);
}

TEST(Practice, smallest_in_warp) {
  // Between them, these two places need every step of the tree.
  for (const int place : {19, 15}) {
    Exercise exercise(1, 32);
    Array& in = exercise.input("in", 20, with_smallest_at(place));
    Array& out = exercise.output("out", 1, [&](int) { return in(place); });
    exercise.each_thread([&](const Thread& t) {
      t.reads(in, t.x);
      t.writes(out, t.x);
    });
    exercise.run(smallest_in_warp, in, 20, out);
    require_only_shuffles(exercise);
    if (has_failed()) return;
  }
}

TEST(Practice, smallest_in_block) {
  for (const int place : {63, 31}) {
    Exercise exercise(1, 64);
    Array& of_warp = exercise.shared("of_warp", 2);
    Array& in = exercise.input("in", 64, with_smallest_at(place));
    Array& out = exercise.output("out", 1, [&](int) { return in(place); });
    exercise.each_thread([&](const Thread& t) {
      t.reads(in, t.x);
      if (t.x % 32 == 0) t.writes(of_warp, t.x / 32);
      if (t.x != 0) return;
      t.reads(of_warp, 0);
      t.reads(of_warp, 1);
      t.writes(out, 0);
    });
    exercise.run(smallest_in_block, in, out);
    exercise.allow_in_all(4, Use::Write, of_warp, "Reduce each warp with shuffles first.");
    if (has_failed()) return;
  }
}

}  // namespace
}  // namespace grading::practice
