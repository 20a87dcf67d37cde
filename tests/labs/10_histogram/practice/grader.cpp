// The checks of labs/10_histogram/practice.cu.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "grader/exercise.h"
#include "grader/random_data.h"

void count_large(const int* in, int n, int* count);
void total_by_shop(const int* shops, const int* prices, int n, int* totals);
void collect_even(const int* in, int n, int* count, int* out);
void count_in_block(const int* in, int* count);
void total_privately(const int* shops, const int* prices, int n, int* totals);

namespace grading::practice {
namespace {

int zero(int /*index*/) { return 0; }

Values sales_of_each_shop(const Array& shops, const Array& prices) {
  return [&](int shop) {
    float total = 0;
    for (int sale = 0; sale < std::ssize(shops.start()); ++sale) {
      if (static_cast<int>(shops(sale)) == shop) total += prices(sale);
    }
    return total;
  };
}

TEST(Practice, count_large) {
  Exercise exercise(3, 4);
  Array& in = exercise.input("in", 10);
  Array& count = exercise.in_place("count", 1, zero, [](int) { return 6; });
  exercise.each_thread([&](const Thread& t) {
    t.reads(in, t.x);
    if (t.x < 10 && in(t.x) > 4) t.updates(count, 0);
  });
  exercise.run(count_large, in, 10, count);
}

TEST(Practice, total_by_shop) {
  Exercise exercise(3, 4);
  Array& shops = exercise.input("shops", 10, [](int) { return random_int(0, 3); });
  Array& prices = exercise.input("prices", 10);
  Array& totals = exercise.in_place("totals", 4, zero, sales_of_each_shop(shops, prices));
  exercise.each_thread([&](const Thread& t) {
    if (t.x >= 10) return;
    t.reads(shops, t.x);
    t.reads(prices, t.x);
    t.updates(totals, static_cast<int>(shops(t.x)));
  });
  exercise.run(total_by_shop, shops, prices, 10, totals);
}

TEST(Practice, collect_even) {
  Exercise exercise(3, 4);
  Array& in = exercise.input("in", 10);
  Array& count = exercise.in_place("count", 1, zero, [](int) { return 5; });
  Array& out = exercise.output("out", 5);
  int place = 0;
  exercise.each_thread([&](const Thread& t) {
    t.reads(in, t.x);
    if (t.x >= 10 || static_cast<int>(in(t.x)) % 2 != 0) return;
    t.updates(count, 0);
    t.writes(out, place++);
  });
  exercise.run(collect_even, in, 10, count, out);
  if (!has_failed() &&
      !std::ranges::is_permutation(out.result(), std::array{2.F, 4.F, 6.F, 8.F, 10.F})) {
    fail("out must hold 2, 4, 6, 8 and 10, in any order. Each needs a place of its own.");
  }
}

TEST(Practice, count_in_block) {
  Exercise exercise(2, 8);
  Array& in = exercise.input("in", 16);
  Array& block_count = exercise.shared("block_count", 1);
  Array& count = exercise.in_place("count", 1, zero, [](int) { return 12; });
  exercise.each_thread([&](const Thread& t) {
    t.reads(in, t.x);
    if (in(t.x) > 4) t.updates(block_count, 0);
    if (t.in_block.x != 0) return;
    t.writes(block_count, 0);
    t.reads(block_count, 0);
    t.updates(count, 0);
  });
  exercise.run(count_in_block, in, count);
  exercise.allow_in_all(2, Use::Atomic, count, "Count in shared memory, and merge once a block.");
}

TEST(Practice, total_privately) {
  Exercise exercise(2, 4);
  Array& block_totals = exercise.shared("block_totals", 6);
  Array& shops = exercise.input("shops", 24, [](int) { return random_int(0, 5); });
  Array& prices = exercise.input("prices", 24);
  Array& totals = exercise.in_place("totals", 6, zero, sales_of_each_shop(shops, prices));
  exercise.each_thread([&](const Thread& t) {
    for (const int sale : {t.x, t.x + 8, t.x + 16}) {
      t.reads(shops, sale);
      t.reads(prices, sale);
      t.updates(block_totals, static_cast<int>(shops(sale)));
    }
    for (const int shop : {t.in_block.x, t.in_block.x + 4}) {
      t.writes(block_totals, shop);
      t.reads(block_totals, shop);
      t.updates(totals, shop);
    }
  });
  exercise.run(total_privately, shops, prices, 24, totals);
  exercise.allow_in_all(12, Use::Atomic, totals, "Each block should merge each total once.");
}

}  // namespace
}  // namespace grading::practice
