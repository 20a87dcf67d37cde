// The checks of labs/11_scan/practice.cu.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "grader/exercise.h"

void one_round(int* values);
void running_max(const int* in, int* out);
void running_max_of_tiles(const int* in, int* out, int n, int* ends);
void raise_by_earlier_tiles(int* out, int n, const int* scanned_ends);
void keep_flagged(const int* in, const int* flags, const int* sums, int n, int* out);

namespace grading::practice {
namespace {

/// The 9 has to travel 8 places, so no round can be left out.
constexpr std::array kHeights = {3, 1, 9, 2, 7, 1, 5, 2, 6, 5, 3, 12, 8, 9, 7, 14};

int height(int i) { return kHeights.at(i); }

int highest(int first, int last) {
  return *std::max_element(kHeights.begin() + first, kHeights.begin() + last + 1);
}

int highest_in_tile(int i) { return highest(i / 4 * 4, i); }

TEST(Practice, one_round) {
  Exercise exercise(1, 8);
  Array& values = exercise.in_place("values", 8, height,
                                    [](int i) { return height(i) + (i > 0 ? height(i - 1) : 0); });
  exercise.each_thread([&](const Thread& t) {
    t.reads(values, t.x - 1);
    t.reads(values, t.x);
    t.writes(values, t.x);
  });
  exercise.run(one_round, values);
}

TEST(Practice, running_max) {
  Exercise exercise(1, 16);
  Array& in = exercise.input("in", 16, height);
  Array& tile = exercise.shared("tile", 16);
  Array& out = exercise.output("out", 16, [](int i) { return highest(0, i); });
  exercise.each_thread([&](const Thread& t) {
    t.reads(in, t.x);
    t.writes(tile, t.x);
    for (const int distance : {0, 1, 2, 4, 8}) {
      t.reads(tile, t.x - distance);
    }
    t.writes(out, t.x);
  });
  exercise.run(running_max, in, out);
  exercise.allow_each_thread(12, Use::Read, tile, "Doubling needs only 4 rounds for 16 values.");
}

TEST(Practice, running_max_of_tiles) {
  Exercise exercise(3, 4);
  Array& in = exercise.input("in", 10, height);
  Array& tile = exercise.shared("tile", 4);
  Array& out = exercise.output("out", 10, highest_in_tile);
  Array& ends = exercise.output(
      "ends", 3, [](int block) { return highest_in_tile(std::min(4 * block + 3, 9)); });
  exercise.each_thread([&](const Thread& t) {
    t.reads(in, t.x);
    t.writes(tile, t.in_block.x);
    for (const int distance : {0, 1, 2}) {
      t.reads(tile, t.in_block.x - distance);
    }
    t.writes(out, t.x);
    if (t.in_block.x == 3) t.writes(ends, t.block.x);
  });
  exercise.run(running_max_of_tiles, in, out, 10, ends);
}

TEST(Practice, raise_by_earlier_tiles) {
  Exercise exercise(3, 4);
  // Each tile starts below the maximum of the one before, and ends above it.
  constexpr std::array kTiles = {3, 3, 5, 5, 1, 4, 6, 8, 2, 9};
  constexpr std::array kEnds = {5, 8, 9};
  constexpr std::array kWhole = {3, 3, 5, 5, 5, 5, 6, 8, 8, 9};
  Array& out = exercise.in_place(
      "out", 10, [&](int i) { return kTiles.at(i); }, [&](int i) { return kWhole.at(i); });
  Array& ends = exercise.input("scanned_ends", 3, [&](int i) { return kEnds.at(i); });
  exercise.each_thread([&](const Thread& t) {
    if (t.x < 4 || t.x >= 10) return;
    t.reads(ends, t.block.x - 1);
    t.reads(out, t.x);
    t.writes(out, t.x);
  });
  exercise.run(raise_by_earlier_tiles, out, 10, ends);
}

TEST(Practice, keep_flagged) {
  Exercise exercise(3, 4);
  constexpr std::array kKept = {1, 2, 5, 7, 9};
  const auto kept_before = [&](int i) {
    return std::ranges::lower_bound(kKept, i) - kKept.begin();
  };
  Array& in = exercise.input("in", 10);
  Array& flags = exercise.input("flags", 10, [&](int i) { return std::ranges::count(kKept, i); });
  Array& sums = exercise.input("sums", 10, [&](int i) { return kept_before(i + 1); });
  Array& out = exercise.output("out", 5, [&](int i) { return in(kKept.at(i)); });
  exercise.each_thread([&](const Thread& t) {
    t.reads(flags, t.x);
    if (t.x >= 10 || flags(t.x) == 0) return;
    t.reads(in, t.x);
    t.reads(sums, t.x);
    t.writes(out, static_cast<int>(kept_before(t.x)));
  });
  exercise.run(keep_flagged, in, flags, sums, 10, out);
}

}  // namespace
}  // namespace grading::practice
