#include "program/build_step.h"

#include <chrono>

#include "support/workspace.h"

namespace cudalabs::tool {
namespace {

using testing::ElementsAre;

class Rebuilding : public Workspace {
 protected:
  Rebuilding() { write("in", "one"); }

  BuildStep step = {{"cp", here / "in", here / "out"}, here / "out", {here / "in"}};
};

TEST_F(Rebuilding, HappensForAnotherCommandOrALostOutput) {
  EXPECT_FALSE(is_up_to_date(step));
  ASSERT_TRUE(perform(step).succeeded());
  EXPECT_TRUE(is_up_to_date(step));

  BuildStep other = step;
  other.command.emplace_back("--force");
  EXPECT_FALSE(is_up_to_date(other));
  fs::remove(step.output);
  EXPECT_FALSE(is_up_to_date(step));
}

TEST_F(Rebuilding, HappensWhenAnOlderFileIsPutBack) {
  ASSERT_TRUE(perform(step).succeeded());
  write("in", "two");
  fs::last_write_time(here / "in", fs::last_write_time(here / "in") - std::chrono::hours(1));
  EXPECT_FALSE(is_up_to_date(step));
}

TEST_F(Rebuilding, HappensAfterAnEditDuringTheBuild) {
  step.command = {"sh", "-c", R"(cd "$0"; cp in out; sleep 0.1; echo two >in)", here};
  ASSERT_TRUE(perform(step).succeeded());
  EXPECT_FALSE(is_up_to_date(step));
}

TEST_F(Rebuilding, HappensAfterAFailureThatLeftOutput) {
  step.command = {"sh", "-c", R"(cd "$0"; cp in out; exit 1)", here};
  EXPECT_FALSE(perform(step).succeeded());
  EXPECT_FALSE(is_up_to_date(step));
}

TEST(DependencyFile, MayHoldEscapesAndContinuedLines) {
  EXPECT_THAT(parse_dependencies("object : /my\\ labs/a.cu \\\n    /课/b\\#$$.h\n"),
              ElementsAre("/my labs/a.cu", "/课/b#$.h"));
}

}  // namespace
}  // namespace cudalabs::tool
