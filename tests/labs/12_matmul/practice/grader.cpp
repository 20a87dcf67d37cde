// The checks of labs/12_matmul/practice.cu.

#include <gtest/gtest.h>

#include <numeric>
#include <span>

#include "grader/exercise.h"

void times_table(const float* a, const float* b, float* table, int rows, int columns);
void matrix_times_vector(const float* matrix, const float* vector, float* out, int rows,
                         int columns);
void vector_times_matrix(const float* vector, const float* matrix, float* out, int rows,
                         int columns);
void share_the_vector(const float* matrix, const float* vector, float* out, int rows);
void tile_by_tile(const float* matrix, const float* vector, float* out, int rows, int columns);

namespace grading::practice {
namespace {

Values rows_times(const Array& matrix, const Array& vector) {
  return [&](int row) {
    const int columns = matrix.drawn().shape.columns;
    const std::span<const float> line = matrix.start().subspan(row * columns, columns);
    return std::inner_product(line.begin(), line.end(), vector.start().begin(), 0.0F);
  };
}

TEST(Practice, times_table) {
  Exercise exercise({2, 1}, {4, 4});
  Array& a = exercise.input("a", 3);
  Array& b = exercise.input("b", 5);
  Array& table = exercise.output("table", {3, 5}, [&](int y, int x) { return a(y) * b(x); });
  exercise.each_thread([&](const Thread& t) {
    if (t.y >= 3 || t.x >= 5) return;
    t.reads(a, t.y);
    t.reads(b, t.x);
    t.writes(table, t.y, t.x);
  });
  exercise.run(times_table, a, b, table, 3, 5);
}

TEST(Practice, matrix_times_vector) {
  Exercise exercise(1, 8);
  Array& matrix = exercise.input("matrix", {6, 4});
  Array& vector = exercise.input("vector", 4);
  Array& out = exercise.output("out", 6, rows_times(matrix, vector));
  exercise.each_thread([&](const Thread& t) {
    if (t.x >= 6) return;
    for (int x = 0; x < 4; ++x) {
      t.reads(matrix, t.x, x);
      t.reads(vector, x);
    }
    t.writes(out, t.x);
  });
  exercise.run(matrix_times_vector, matrix, vector, out, 6, 4);
  exercise.allow_in_all(6, Use::Write, out, "Let the sum grow in a local variable.");
}

TEST(Practice, vector_times_matrix) {
  Exercise exercise(1, 8);
  Array& matrix = exercise.input("matrix", {4, 6});
  Array& vector = exercise.input("vector", 4);
  Array& out = exercise.output("out", 6, [&](int x) {
    return vector(0) * matrix(0, x) + vector(1) * matrix(1, x) + vector(2) * matrix(2, x) +
           vector(3) * matrix(3, x);
  });
  exercise.each_thread([&](const Thread& t) {
    if (t.x >= 6) return;
    for (int y = 0; y < 4; ++y) {
      t.reads(matrix, y, t.x);
      t.reads(vector, y);
    }
    t.writes(out, t.x);
  });
  exercise.run(vector_times_matrix, vector, matrix, out, 4, 6);
}

TEST(Practice, share_the_vector) {
  Exercise exercise(1, 8);
  Array& vector = exercise.input("vector", 8);
  Array& tile = exercise.shared("tile", 8);
  Array& matrix = exercise.input("matrix", {6, 8});
  Array& out = exercise.output("out", 6, rows_times(matrix, vector));
  exercise.each_thread([&](const Thread& t) {
    t.reads(vector, t.x);
    t.writes(tile, t.x);
    if (t.x >= 6) return;
    for (int x = 0; x < 8; ++x) {
      t.reads(matrix, t.x, x);
      t.reads(tile, x);
    }
    t.writes(out, t.x);
  });
  exercise.run(share_the_vector, matrix, vector, out, 6);
  exercise.allow_in_all(8, Use::Read, vector, "Load the vector into shared memory together.");
}

TEST(Practice, tile_by_tile) {
  Exercise exercise(1, 4);
  Array& vector = exercise.input("vector", 10);
  Array& tile = exercise.shared("tile", 4);
  Array& matrix = exercise.input("matrix", {3, 10});
  Array& out = exercise.output("out", 3, rows_times(matrix, vector));
  exercise.each_thread([&](const Thread& t) {
    for (const int first : {0, 4, 8}) {
      t.reads(vector, first + t.x);
    }
    t.writes(tile, t.x);
    if (t.x >= 3) return;
    for (int x = 0; x < 10; ++x) {
      t.reads(matrix, t.x, x);
      t.reads(tile, x % 4);
    }
    t.writes(out, t.x);
  });
  exercise.run(tile_by_tile, matrix, vector, out, 3, 10);
  exercise.allow_in_all(10, Use::Read, vector, "Load each tile into shared memory together.");
  if (exercise.shared_elements_used(tile) > 4) {
    fail(
        "The values are right, but they need more than 4 floats of shared memory.\nUse the same 4 "
        "for each tile of the vector.");
  }
}

}  // namespace
}  // namespace grading::practice
