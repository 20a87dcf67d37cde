// Each program in mistakes/ makes one mistake, named on its first line, unless FIXED is defined.
#include <gmock/gmock.h>

#include "support/program_run.h"
#include "support/test_paths.h"
#include "system/files.h"
#include "system/text.h"

namespace cudalabs::sim::testing {
namespace {

using ::testing::AnyOfArray;
using ::testing::Contains;

class Mistake : public ::testing::TestWithParam<std::string> {
 protected:
  static std::string source() { return source_path("mistakes/" + GetParam() + ".cu"); }
  static std::string kind() {
    return split(split(read_file(source()).value(), '\n')[0], ' ').back();
  }
  static ProgramRun run(const std::string& bundle) {
    return run_program({program_path(bundle), GetParam()}, {{"CUDALABS_LOOP_BUDGET", "0.01"}});
  }
};

TEST_P(Mistake, IsReportedFirstAtItsLine) {
  const ProgramRun result = run("mistakes");
  if (kind() == "none" || kind() == "wrong-result") {
    EXPECT_EQ(result.out, kind() == "none" ? "result: ok\n" : "result: wrong\n");
    EXPECT_EQ(result.err, "");
    return;
  }
  ASSERT_FALSE(result.findings.empty()) << result.err;
  const PrintedFinding& first = result.findings.front();
  EXPECT_EQ(first.kind, kind()) << result.err;
  EXPECT_THAT(first.lines, Contains(AnyOfArray(marked_lines(source(), "here")))) << result.err;
  // A warning leaves the status to the program, which fails if its result is wrong.
  EXPECT_EQ(result.exit_status != 0, first.is_error || result.out.ends_with("result: wrong\n"));
}

TEST_P(Mistake, IsSilentOnceFixed) {
  const ProgramRun result = run("mistakes_fixed");
  EXPECT_EQ(result.err, "");
  EXPECT_EQ(result.out, "result: ok\n");
  EXPECT_EQ(result.exit_status, 0);
}

INSTANTIATE_TEST_SUITE_P(Mistakes, Mistake, ::testing::ValuesIn(programs_in("mistakes")),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace cudalabs::sim::testing
