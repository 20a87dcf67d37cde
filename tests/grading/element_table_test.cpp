#include "grader/element_table.h"

#include <gtest/gtest.h>

#include <sstream>

#include "grader/touch_map.h"

namespace grading::practice {
namespace {

TEST(ElementTable, DrawsAMatrixBesideWhatItShouldBe) {
  const ElementTable table = {.title = "Title",
                              .shape = {2, 2},
                              .yours = {{0, "0"}, {1, "2"}, {-1, "3"}},
                              .should = {{0, "0"}, {1, "1"}, {3, "3"}},
                              .differences = {-1, 1, 3}};
  EXPECT_EQ(draw(table),
            "Title\n"
            "  yours      should\n"
            "   0  2*      0  1 \n"
            "   .  .*      .  3 \n"
            "  outside the array\n"
            "  index   (-1) \n"
            "  yours      3*\n"
            "  should     . \n");
}

TEST(ElementTable, FitsAnyShapeIntoAVerdictOf80Columns) {
  for (const Shape shape : {Shape(64), Shape(8, 8), Shape(2, 32)}) {
    ElementTable table = {"Title", shape};
    for (long index = -9; index < 99; ++index) {
      table.yours[index] = "-1.234e+30";
      table.differences.insert(index);
    }
    std::istringstream lines(draw(table));
    for (std::string line; std::getline(lines, line);) {
      EXPECT_LE(line.size(), 78) << line;
    }
  }
}

TEST(ElementTable, NamesThreadsBriefly) {
  EXPECT_EQ(name_threads({3}), "3");
  EXPECT_EQ(name_threads({0, 4}), "0,4");
  EXPECT_EQ(name_threads({2, 3, 4, 5}), "2-5");
  EXPECT_EQ(name_threads({0, 4, 8, 12}), "0+3");
}

}  // namespace
}  // namespace grading::practice
