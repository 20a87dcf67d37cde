// The checks of labs/07_transpose/practice.cu.

#include <gtest/gtest.h>

#include <algorithm>

#include "grader/exercise.h"

void double_all(const float* in, float* out);
void reverse_by_tile(const float* in, float* out);
void swap_pairs(const float* in, float* out, int n);
void turn_right(const float* in, float* out);
void largest_in_rows(const float* in, float* out);

namespace grading::practice {
namespace {

/// For an 8 x 8 matrix, which is 8 sectors.
void require_coalescing(const Exercise& exercise) {
  const sim::Counters counted = exercise.counters();
  if (counted.global_load_sectors <= 8 && counted.global_store_sectors <= 8) return;
  fail("The values are right, but the loads take ", count_of(counted.global_load_sectors, "sector"),
       " and the stores ", counted.global_store_sectors, ".\n",
       "The limit for each is 8. Let neighbours in threadIdx.x touch one row.");
}

TEST(Practice, double_all) {
  Exercise exercise(1, 8);
  Array& in = exercise.input("in", {8, 8});
  Array& out = exercise.output("out", {8, 8}, [&](int i) { return 2 * in(i); });
  exercise.each_thread([&](const Thread& t) {
    for (int y = 0; y < 8; ++y) {
      t.reads(in, y, t.x);
      t.writes(out, y, t.x);
    }
  });
  exercise.run(double_all, in, out);
  require_coalescing(exercise);
}

TEST(Practice, reverse_by_tile) {
  Exercise exercise(1, 8);
  Array& in = exercise.input("in", 8);
  Array& tile = exercise.shared("tile", 8);
  Array& out = exercise.output("out", 8, [&](int i) { return in(7 - i); });
  exercise.each_thread([&](const Thread& t) {
    t.reads(in, t.x);
    t.writes(tile, t.x);
    t.reads(tile, 7 - t.x);
    t.writes(out, t.x);
  });
  exercise.run(reverse_by_tile, in, out);
  exercise.demand(Use::Read, tile, "Pass the values through a __shared__ array.");
}

TEST(Practice, swap_pairs) {
  Exercise exercise(3, 4);
  Array& in = exercise.input("in", 10);
  Array& tile = exercise.shared("tile", 4);
  Array& out = exercise.output("out", 10, [&](int i) { return in(i ^ 1); });
  exercise.each_thread([&](const Thread& t) {
    if (t.x >= 10) return;
    t.reads(in, t.x);
    t.writes(tile, t.in_block.x);
    t.reads(tile, t.in_block.x ^ 1);
    t.writes(out, t.x);
  });
  exercise.run(swap_pairs, in, out, 10);
  exercise.demand(Use::Read, tile, "Pass the values through a __shared__ array.");
}

TEST(Practice, turn_right) {
  Exercise exercise(1, {8, 8});
  Array& in = exercise.input("in", {8, 8});
  Array& tile = exercise.shared("tile", {8, 8});
  Array& out = exercise.output("out", {8, 8}, [&](int y, int x) { return in(7 - x, y); });
  exercise.each_thread([&](const Thread& t) {
    t.reads(in, t.y, t.x);
    t.writes(tile, t.y, t.x);
    t.reads(tile, 7 - t.x, t.y);
    t.writes(out, t.y, t.x);
  });
  exercise.run(turn_right, in, out);
  require_coalescing(exercise);
}

TEST(Practice, largest_in_rows) {
  Exercise exercise(1, 8);
  Array& in = exercise.input("in", {8, 8});
  Array& tile = exercise.shared("tile", {8, 8});
  Array& out = exercise.output(
      "out", 8, [&](int y) { return std::ranges::max(in.start().subspan(8 * y, 8)); });
  exercise.each_thread([&](const Thread& t) {
    for (int i = 0; i < 8; ++i) {
      t.reads(in, i, t.x);
      t.writes(tile, i, t.x);
      t.reads(tile, t.x, i);
    }
    t.writes(out, t.x);
  });
  exercise.run(largest_in_rows, in, out);
  require_coalescing(exercise);

  const sim::Counters counted = exercise.counters();
  const auto requests = counted.shared_load_requests + counted.shared_store_requests;
  const auto wavefronts = counted.shared_load_wavefronts + counted.shared_store_wavefronts;
  if (wavefronts > requests) {
    fail("The values are right, but ", requests, " requests to shared memory take ", wavefronts,
         " wavefronts.\n",
         "With 8 floats to a row, rows 0 and 4 start in the same bank. Pad the rows.");
  }
}

}  // namespace
}  // namespace grading::practice
